//! The macro that turns one table row into a descriptor enum.

/// Defines each enum with its strings, its numbers and the conversions between them.
macro_rules! descriptors {
    ($(
        $(#[$meta:meta])*
        $name:ident = $upstream:literal {
            $($(#[$variant_meta:meta])* $variant:ident = $number:literal, $string:literal;)+
        }
    )+) => {
        $(
            $(#[$meta])*
            #[doc = concat!("\n\nrocSPARSE's `", $upstream, "`.")]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[cfg_attr(feature = "defmt", derive(defmt::Format))]
            #[non_exhaustive]
            pub enum $name {
                $($(#[$variant_meta])* $variant = $number,)+
            }

            impl $name {
                /// Every value, in the order of their numbers.
                pub const ALL: &[Self] = &[$(Self::$variant),+];

                /// rocSPARSE's string for this value.
                pub const fn as_str(self) -> &'static str {
                    match self {
                        $(Self::$variant => $string,)+
                    }
                }

                /// rocSPARSE's number for this value.
                pub const fn number(self) -> i32 {
                    self as i32
                }

                /// The value with rocSPARSE's `number`.
                ///
                /// # Errors
                /// No value has that number.
                pub const fn from_number(number: i32) -> Result<Self, InvalidDescriptor> {
                    match number {
                        $($number => Ok(Self::$variant),)+
                        _ => Err(InvalidDescriptor),
                    }
                }
            }

            impl core::fmt::Display for $name {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.pad(self.as_str())
                }
            }

            impl core::str::FromStr for $name {
                type Err = InvalidDescriptor;

                fn from_str(string: &str) -> Result<Self, InvalidDescriptor> {
                    match string {
                        $($string => Ok(Self::$variant),)+
                        _ => Err(InvalidDescriptor),
                    }
                }
            }

            impl TryFrom<i32> for $name {
                type Error = InvalidDescriptor;

                fn try_from(number: i32) -> Result<Self, InvalidDescriptor> {
                    Self::from_number(number)
                }
            }

            #[cfg(feature = "arbitrary")]
            impl arbitrary::Arbitrary<'_> for $name {
                fn arbitrary(bytes: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<Self> {
                    bytes.choose(Self::ALL).copied()
                }
            }

            impl From<$name> for i32 {
                fn from(value: $name) -> i32 {
                    value.number()
                }
            }
        )+

        /// Every descriptor as data, for callers that know one only by name.
        pub const CATALOGUE: &[Descriptor] = &[
            $(Descriptor { name: $upstream, values: &[$(($number, $string)),+] },)+
        ];
    };
}

pub(super) use descriptors;
