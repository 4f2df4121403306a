//! From the numbers that name types to the types themselves.

use sparsely_core::descriptor::InvalidDescriptor;

use crate::misuse::Misuse;

pub const F32: i32 = 151;
pub const F64: i32 = 152;
pub const C32: i32 = 154;
pub const C64: i32 = 155;

pub const INDEX_U16: i32 = 1;
pub const INDEX_I32: i32 = 2;
pub const INDEX_I64: i32 = 3;

/// The descriptor with this `number`, or else `fault`.
pub fn descriptor<D: TryFrom<i32, Error = InvalidDescriptor>, F>(
    number: i32,
    fault: F,
) -> Result<D, F> {
    D::try_from(number).map_err(|_| fault)
}

pub fn no_such_scalar(value_type: i32) -> Misuse {
    match value_type {
        F32 | F64 | C32 | C64 => Misuse::ValueTypeNotBuilt,
        _ => Misuse::ValueType,
    }
}

pub fn no_such_widths(offset_type: i32, index_type: i32) -> Misuse {
    match (offset_type, index_type) {
        (INDEX_U16..=INDEX_I64, INDEX_U16..=INDEX_I64) => Misuse::IndexTypeNotBuilt,
        _ => Misuse::IndexType,
    }
}

/// Evaluates `$body`, a `Result`, once with each alias set to the types of the arm that matches.
///
/// The features that the arms name are those of the crate that calls the macro.
#[macro_export]
macro_rules! select {
    ($number:expr, $aliases:tt => $body:expr, $otherwise:expr;
     $($built:meta, $pattern:pat => $types:tt;)+) => {
        match $number {
            $(#[cfg($built)]
            $pattern => {
                $crate::select!(@alias $aliases = $types);
                $body
            })+
            _ => Err($otherwise.into()),
        }
    };
    (@alias ($($alias:ident),+) = ($($type:ty),+)) => { $(type $alias = $type;)+ };
}

/// Evaluates `$body` with `$T` as the value type that `$number` names.
#[macro_export]
macro_rules! with_scalar {
    ($number:expr, $T:ident => $body:expr) => {{
        use $crate::types;
        $crate::select! {
            $number, ($T) => $body, types::no_such_scalar($number);
            feature = "f32", types::F32 => (f32);
            feature = "f64", types::F64 => (f64);
            feature = "c32", types::C32 => ($crate::Complex<f32>);
            feature = "c64", types::C64 => ($crate::Complex<f64>);
        }
    }};
}

/// Evaluates `$body` with `$I` as the index type that `$number` names.
#[macro_export]
macro_rules! with_index {
    ($number:expr, $I:ident => $body:expr) => {{
        use $crate::types;
        $crate::select! {
            $number, ($I) => $body, types::no_such_widths($number, $number);
            feature = "u16", types::INDEX_U16 => (u16);
            feature = "i32", types::INDEX_I32 => (i32);
            feature = "i64", types::INDEX_I64 => (i64);
        }
    }};
}

/// Evaluates `$body` with `$O` and `$I` as the offset and index types of a CSR matrix.
#[macro_export]
macro_rules! with_widths {
    ($csr:expr, ($O:ident, $I:ident) => $body:expr) => {{
        use $crate::types;
        let widths = ($csr.offset_type, $csr.index_type);
        $crate::select! {
            widths, ($O, $I) => $body, types::no_such_widths(widths.0, widths.1);
            feature = "u16", (types::INDEX_U16, types::INDEX_U16) => (u16, u16);
            feature = "i32", (types::INDEX_I32, types::INDEX_I32) => (i32, i32);
            all(feature = "i32", feature = "i64"), (types::INDEX_I64, types::INDEX_I32) => (i64, i32);
            feature = "i64", (types::INDEX_I64, types::INDEX_I64) => (i64, i64);
        }
    }};
}

/// The same, with `$T` as its value type.
#[macro_export]
macro_rules! with_csr_types {
    ($csr:expr, ($T:ident, $O:ident, $I:ident) => $body:expr) => {
        $crate::with_scalar!($csr.value_type, $T => $crate::with_widths!($csr, ($O, $I) => $body))
    };
}
