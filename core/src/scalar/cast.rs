//! From one number type to another: floats round, integers are exact or refused.

/// Any real [`Value`](crate::Value), without loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wide {
    /// An integer.
    Integer(i128),
    /// A float.
    Float(f64),
}

/// A real number type that converts by way of [`Wide`].
pub trait Cast: Sized {
    /// Whether this is `f32` or `f64`.
    const FLOAT: bool;
    /// Whether there are negative values.
    const SIGNED: bool;

    /// The same number.
    fn widen(self) -> Wide;

    /// The nearest float unless that overflows, or the equal integer if there is one.
    fn narrow(wide: Wide) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Cast for $integer {
            const FLOAT: bool = false;
            const SIGNED: bool = Self::MIN != 0;

            #[inline]
            fn widen(self) -> Wide {
                Wide::Integer(self.into())
            }

            #[inline]
            fn narrow(wide: Wide) -> Option<Self> {
                match wide {
                    Wide::Integer(integer) => integer.try_into().ok(),
                    Wide::Float(float) if float as i128 as f64 == float => {
                        (float as i128).try_into().ok()
                    }
                    Wide::Float(_) => None,
                }
            }
        }
    )+};
}

macro_rules! floats {
    ($($float:ty),+) => {$(
        impl Cast for $float {
            const FLOAT: bool = true;
            const SIGNED: bool = true;

            #[inline]
            fn widen(self) -> Wide {
                Wide::Float(self.into())
            }

            #[inline]
            fn narrow(wide: Wide) -> Option<Self> {
                match wide {
                    Wide::Integer(integer) => Some(integer as Self),
                    Wide::Float(float) => {
                        Some(float as Self).filter(|near| near.is_finite() || !float.is_finite())
                    }
                }
            }
        }
    )+};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);
floats!(f32, f64);
