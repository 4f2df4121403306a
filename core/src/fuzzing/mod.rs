//! Valid inputs from a fuzzer's bytes, for testing your own code. It needs the feature `arbitrary`.
//!
//! [`Arbitrary`] is implemented for every [descriptor](crate::descriptor), for a matrix of any
//! format on the heap, for the wrappers here that give it a structure, and for the text of a
//! [`MatrixMarket`] file.
//!
//! ```
//! use arbitrary::Unstructured;
//! use sparsely_core::descriptor::FillMode;
//! use sparsely_core::fuzzing::LowerTriangular;
//! use sparsely_core::{CsrVec, heap};
//!
//! let LowerTriangular::<CsrVec<f64>>(a) = Unstructured::new(b"any bytes will do").arbitrary()?;
//! let (b, mut x) = (vec![1.0; a.shape().0], vec![0.0; a.shape().0]);
//! assert_eq!(heap::spsv(FillMode::Lower, 1.0, &a, &b, &mut x), Ok(()));
//! # Ok::<(), arbitrary::Error>(())
//! ```
//!
//! A matrix has up to 64 rows and columns, and may have none. It is in either base, sorted or not,
//! and may store zeros and repeats. Its values are small multiples of 1/16, or small integers in
//! an integer type, so that sums of products are exact in any order.
//!
//! Any bytes give a value, but which one may change between releases.

mod matrix;
mod model;
mod text;

use arbitrary::{Arbitrary, Result, Unstructured};

pub use matrix::ArbitraryMatrix;
use model::{Model, Structure};
pub use text::MatrixMarket;

use crate::descriptor::FillMode;
use crate::{Scalar, SolveOptions, SparseFormat, Symmetry, Value};

macro_rules! structures {
    ($($(#[$meta:meta])* $name:ident: $value:ident = $structure:expr;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name<M>(pub M);

        impl<M: ArbitraryMatrix<Value: $value>> Arbitrary<'_> for $name<M> {
            fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
                M::draw($structure, bytes).map(Self)
            }
        }
    )+};
}

structures! {
    /// A matrix with as many rows as columns. It may be singular.
    Square: Value = Structure::Square;
    /// A square matrix in which each diagonal element outweighs the rest of its row by at least
    /// one. So it is not singular, and needs no pivoting.
    DiagonallyDominant: Scalar = Structure::Dominant;
    /// A [`DiagonallyDominant`] matrix that is zero above its diagonal.
    LowerTriangular: Scalar = Structure::Triangular(FillMode::Lower);
    /// A [`DiagonallyDominant`] matrix that is zero below its diagonal.
    UpperTriangular: Scalar = Structure::Triangular(FillMode::Upper);
    /// A [`DiagonallyDominant`] matrix that is symmetric or Hermitian, with a positive diagonal.
    /// Both triangles are stored.
    PositiveDefinite: Scalar = Structure::PositiveDefinite;
}

impl Arbitrary<'_> for SparseFormat {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        bytes.choose(Self::ALL).copied()
    }
}

impl Arbitrary<'_> for Symmetry {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        let all = [Self::General, Self::Symmetric, Self::SkewSymmetric, Self::Hermitian];
        bytes.choose(&all).copied()
    }
}

impl Arbitrary<'_> for SolveOptions {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self::new()
            .operation(bytes.arbitrary()?)
            .fill_mode(bytes.arbitrary()?)
            .diag_type(bytes.arbitrary()?)
            .analysis_policy(bytes.arbitrary()?))
    }
}

/// The choices are valid, so the only possible error is a lack of memory.
fn refused<E>(_: E) -> arbitrary::Error {
    arbitrary::Error::IncorrectFormat
}

/// Puts `items` in an order that the bytes choose. Zeros leave them as they are.
fn shuffle<T>(items: &mut [T], bytes: &mut Unstructured<'_>) -> Result<()> {
    let len = items.len();
    (0..len).try_for_each(|at| bytes.int_in_range(at..=len - 1).map(|other| items.swap(at, other)))
}
