//! The macro that declares a table of functions once, for loading and for the header check.

macro_rules! functions {
    ($(#[$doc:meta])* $table:ident {
        $($field:ident = $($name:literal)|+ : fn($($parameter:ty),*) -> $result:ty;)+
    }) => {
        $(#[$doc])*
        pub(crate) struct $table {
            $(pub(crate) $field: super::library::Symbol<unsafe extern "C" fn($($parameter),*) -> $result>,)+
        }

        impl $table {
            fn load(library: &super::library::Library, backend: super::backend::Backend) -> Result<Self, Error> {
                // SAFETY: `headers.rs` checks each of these types against the vendors' headers.
                unsafe {
                    Ok(Self { $($field: library.symbol(functions!(@pick backend, $($name),+))?,)+ })
                }
            }

            /// The name, the parameter types and the result type of each function.
            #[cfg(test)]
            pub(super) fn declarations(backend: super::backend::Backend) -> Vec<super::headers::Declaration> {
                vec![$((
                    functions!(@pick backend, $($name),+),
                    &[$(stringify!($parameter)),*],
                    stringify!($result),
                ),)+]
            }
        }
    };
    (@pick $backend:ident, $cuda:literal, $hip:literal) => { $backend.pick($cuda, $hip) };
    (@pick $backend:ident, $only:literal) => {{
        let _ = $backend;
        $only
    }};
}
