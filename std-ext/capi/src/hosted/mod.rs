//! The files of `sparsely.h`, and what all its functions share.
//!
//! Inside, every index is a `u64`, narrowed or widened at the caller's arrays, so that the readers
//! and writers are compiled once for each value type.

pub(crate) mod arrays;
pub mod dense;
pub mod descriptor;
pub mod failure;
pub mod fill;
pub mod load;
pub mod open;
pub mod text;
pub mod write;

pub const INT64: i32 = 200;

/// Evaluates `$body` with `$T` as the type that `$number` names, of those that files hold.
macro_rules! with_value {
    ($number:expr, $T:ident => $body:expr) => {
        if $number == $crate::hosted::INT64 {
            type $T = i64;
            $body
        } else {
            sparsely_capi_common::with_scalar!($number, $T => $body)
        }
    };
}

use with_value;
