//! The seeded property tests that every back end runs, against plain dense arithmetic.
//!
//! Each operation has a module with a `check` function, which takes the call under test. [`plain`]
//! has those of `sparsely-core`. With the feature `executor`, `plans` runs each check on any
//! `Executor`. Types are usually chosen by [`all_types!`] or [`tuned_types!`].
//!
//! A check tries every format with every descriptor value, and with every [`Kind`] of matrix.
//! Whatever must not be read holds NaN: padding, the other triangle, a unit diagonal, and the
//! output when `beta` is zero. It ends with wrong operands, which must give `sparsely-core`'s
//! error and leave the output alone.

#![allow(clippy::missing_errors_doc, reason = "a back end fails as `sparsely-core` does")]

pub mod banded;
pub mod cg;
pub mod dense;
mod model;
pub mod plain;
#[cfg(feature = "executor")]
pub mod plans;
pub mod reference;
mod sample;
pub mod sddmm;
pub mod solve;
pub mod spgemm;
pub mod spmm;
pub mod spmv;
mod stored;
#[cfg(feature = "executor")]
pub mod vectors;

pub use model::{Draw, Model, Number, narrow, same_bits, widen};
pub use sample::{Kind, Sample};
pub use sparsely_core::Complex;
pub use stored::{Arrays, Stored};

/// Calls `check::<T, I, O>(arguments)` so that each pair of a value type, an index type and an
/// offset type meets at least once.
#[macro_export]
macro_rules! all_types {
    ($($check:ident)::+ ($($argument:expr),*)) => {{
        type C32 = $crate::Complex<f32>;
        type C64 = $crate::Complex<f64>;
        $crate::with_types! { [$($check)::+] ($($argument),*)
            <f32, u16, u16> <f64, u16, u32> <C32, u16, u64> <C64, u16, i32> <f32, u16, i64>
            <C64, u32, u16> <f64, u32, u32> <f32, u32, u64> <C32, u32, i32> <f64, u32, i64>
            <C32, u64, u16> <C64, u64, u32> <f64, u64, u64> <f32, u64, i32> <C32, u64, i64>
            <f64, i32, u16> <C32, i32, u32> <C64, i32, u64> <f64, i32, i32> <f32, i32, i64>
            <f32, i64, u16> <f32, i64, u32> <f64, i64, u64> <C32, i64, i32> <C64, i64, i64>
        }
    }};
}

/// Calls `check::<T, I, O>(arguments)` for each value type, and for each pair of widths that the
/// tuned paths and the GPU have, signed and unsigned.
#[macro_export]
macro_rules! tuned_types {
    ($($check:ident)::+ ($($argument:expr),*)) => {{
        type C32 = $crate::Complex<f32>;
        type C64 = $crate::Complex<f64>;
        $crate::with_types! { [$($check)::+] ($($argument),*)
            <f64, u32, u32> <f32, i32, i32> <C64, u32, u64> <C32, i64, i64>
            <f64, u64, u64> <f32, i32, i64>
        }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! with_types {
    ($check:tt $arguments:tt $(<$value:ty, $index:ty, $offset:ty>)+) => {
        $($crate::with_types!(@one $check $arguments $value, $index, $offset);)+
    };
    (@one [$($check:ident)::+] $arguments:tt $value:ty, $index:ty, $offset:ty) => {
        $($check)::+::<$value, $index, $offset> $arguments
    };
}
