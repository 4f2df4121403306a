//! Sparse matrices without `std`, a heap, `unsafe` or panics.
//!
//! A [`Matrix`] is a validated [`Pattern`] with values attached. Its arrays live in any
//! [`Storage`]: borrowed slices, arrays, a [`FixedVec`], or with the `alloc` feature a `Vec`.
//!
//! ```
//! use sparsely_core::descriptor::{IndexBase, Operation};
//! use sparsely_core::{Csr, CsrPattern, spmv};
//!
//! let pattern = CsrPattern::new((2, 3), IndexBase::Zero, [0u16, 2, 3], [0u16, 2, 1])?;
//! let a = Csr::new(pattern, [1.0f32, 2.0, 3.0])?;
//! let mut y = [0.0; 2];
//! spmv(Operation::None, 1.0, &a, &[1.0, 10.0, 100.0], 0.0, &mut y)?;
//! assert_eq!(y, [201.0, 30.0]);
//! # Ok::<(), sparsely_core::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Read or write a file | [`mtx`], [`tns`], [`binary`] |
//! | Build or convert a matrix | [`Assembly`], [`Conversion`], [`generate`] |
//! | Add, slice, stack, measure or compare | [`algebra`] |
//! | Multiply | [`spmv`], [`spmm`], [`Spgemm`], [`sddmm`], [`quantised`] |
//! | Solve | [`spsv`], [`spsm`], [`TriangularSolver`], [`gtsv_interleaved`], [`gpsv_interleaved`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | `Vec` as storage, `Builder`, and forms that allocate their own workspace, in `heap` |
//! | `embedded-io-0_7`, `embedded-io-async-0_7` | Matrix Market over a UART or flash, in `io_0_7` |
//! | `defmt` | `defmt::Format` for descriptors, options, headers and errors |
//! | `arbitrary` | Valid inputs from a fuzzer's bytes, in `fuzzing` |
//! | `file-errors` | Room in [`Error`] for the message of a file error, which `sparsely-std` needs |
//! | `lookalikes` | Says what a file without a banner is, such as gzip or HTML |
//! | `fast-float` | Faster reading of floats, by larger code that keeps a panic path |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod build;
pub mod descriptor;
pub mod env;
mod error;
#[cfg(feature = "arbitrary")]
pub mod fuzzing;
mod io;
mod matrix;
mod ops;
mod scalar;
pub mod solvers;
mod text;

pub use num_complex::Complex;

pub use build::assemble::Assembly;
pub use build::assembly_map::AssemblyMap;
#[cfg(feature = "alloc")]
pub use build::builder::Builder;
pub use build::convert::{Conversion, ConvertTarget, Sizes};
pub use build::generate;
#[cfg(feature = "file-errors")]
pub use error::Message;
pub use error::{Array, Error};
#[cfg(feature = "embedded-io-0_7")]
pub use io::io_0_7;
pub use io::{binary, mtx, tns};
pub use matrix::index::Index;
pub use matrix::storage::{FixedVec, Growable, Storage, StorageMut};
pub use matrix::symmetry::Symmetry;
pub use matrix::*;
pub use ops::*;
pub use scalar::number::Number;
pub use scalar::value::{Real, Scalar, Value};

/// What the other sparsely crates share with this one. None of it is a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::build::assembly_map::{find_slot, targets_of_each};
    pub use crate::io::mtx::data::Tally;
    pub use crate::io::mtx::error::error_at;
    pub use crate::io::mtx::framing::Framing;
    pub use crate::io::mtx::handover::{Handover, Stepwise};
    pub use crate::io::mtx::parser::Found;
    pub use crate::io::mtx::rounding::{may_refuse, read_rounded};
    pub use crate::io::mtx::search::is_banner;
    pub use crate::io::mtx::writer::print_entry;
    pub use crate::matrix::pairs::pairs;
    pub use crate::matrix::sort::sort_pairs;
    pub use crate::ops::algebra::compare::{Scan, are_mirror_images, mirrors_agree};
    pub use crate::ops::algebra::diagonals::{diagonal_from, diagonal_rows};
    pub use crate::ops::algebra::expression::Sink;
    pub use crate::ops::algebra::in_place::RowsMut;
    pub use crate::ops::algebra::masked::MaskedProduct;
    pub use crate::ops::algebra::reduce::vector_norm;
    pub use crate::ops::algebra::rows::assume_sorted;
    pub use crate::ops::banded::{Method, solve_system};
    pub use crate::ops::operator::{DenseOperand, Lanes, Operator, Term, conjugated};
    pub use crate::ops::scale::{blend, scaled, scaled_by_beta};
    pub use crate::scalar::cast::{Cast, Wide};
    pub use crate::scalar::magnitude::Magnitude;
    pub use crate::scalar::part::Part;
    pub use crate::scalar::value::{Element, Zeroable};
    pub use crate::solvers::coefficient::{Coefficient, RealCoefficient};
    pub use crate::solvers::space::{End, Recurrence, Step};
    pub use crate::text::{Digits, EIGHT_DIGITS, LINE_BYTES, Line, NumberFault, Token, Tokenizer};
    pub use crate::text::{is_blank, read_index, read_natural, read_part};
}

/// Whether this is built for a chip without an operating system. Loops that are shaped for vector
/// instructions or for large arrays would only take flash there.
const BARE_METAL: bool = cfg!(target_os = "none");

/// Copies between slices of one length. `copy_from_slice` keeps a panic path unless it is inlined.
#[inline(always)]
fn copy_bytes(from: &[u8], to: &mut [u8]) {
    if BARE_METAL {
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = from);
    } else {
        to.copy_from_slice(from);
    }
}

mod sealed {
    /// Keeps a public trait from being implemented elsewhere, so that it can grow.
    pub trait Sealed {}
}
