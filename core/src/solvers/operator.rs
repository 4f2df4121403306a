//! What a solver asks of the matrix and of the preconditioner.

use super::space::VectorSpace;
use crate::descriptor::Operation;
use crate::{Error, Matrix, Scalar, SparsePattern, Storage, Value, spmv};

/// A matrix, known only by its product with a vector.
///
/// A borrowed sparse [`Matrix`] is one, and so is a mutable borrow of any other.
pub trait LinearOperator {
    /// A vector, as it is borrowed.
    type Vector: ?Sized;
    /// What can go wrong.
    type Error: From<Error>;

    /// The number of rows and of columns, over all processes if the matrix is distributed.
    fn shape(&self) -> (usize, usize);

    /// `y = A x`, without reading `y`.
    ///
    /// # Errors
    /// A vector has the wrong length, or the back end fails.
    fn apply(&mut self, x: &Self::Vector, y: &mut Self::Vector) -> Result<(), Self::Error>;

    /// `y = Aᴴ x`, without reading `y`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the operator overrides this; otherwise as
    /// [`apply`](Self::apply).
    fn apply_adjoint(&mut self, x: &Self::Vector, y: &mut Self::Vector) -> Result<(), Self::Error> {
        let _ = (x, y);
        let what = Operation::ConjugateTranspose.as_str();
        Err(Error::Unsupported { what, with: "this operator" }.into())
    }

    /// `y = A x`, and then the dot product of `x` and `y`. Override it to do both in one pass.
    ///
    /// # Errors
    /// As [`apply`](Self::apply) and [`VectorSpace::dot`].
    fn apply_and_dot<S: VectorSpace<Vector = Self::Vector, Error = Self::Error>>(
        &mut self,
        space: &mut S,
        x: &Self::Vector,
        y: &mut Self::Vector,
    ) -> Result<S::Scalar, Self::Error> {
        self.apply(x, y)?;
        space.dot(x, y)
    }
}

impl<A: LinearOperator + ?Sized> LinearOperator for &mut A {
    type Vector = A::Vector;
    type Error = A::Error;

    fn shape(&self) -> (usize, usize) {
        A::shape(self)
    }

    fn apply(&mut self, x: &A::Vector, y: &mut A::Vector) -> Result<(), A::Error> {
        A::apply(self, x, y)
    }

    fn apply_adjoint(&mut self, x: &A::Vector, y: &mut A::Vector) -> Result<(), A::Error> {
        A::apply_adjoint(self, x, y)
    }

    fn apply_and_dot<S: VectorSpace<Vector = A::Vector, Error = A::Error>>(
        &mut self,
        space: &mut S,
        x: &A::Vector,
        y: &mut A::Vector,
    ) -> Result<S::Scalar, A::Error> {
        A::apply_and_dot(self, space, x, y)
    }
}

/// The general matrix of the stored entries, by the plain kernel.
impl<T: Scalar, P: SparsePattern, V: Storage<Item = T>> LinearOperator for &Matrix<P, V> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        self.pattern().shape()
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        spmv(Operation::None, T::ONE, self, x, T::ZERO, y)
    }

    fn apply_adjoint(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        spmv(Operation::ConjugateTranspose, T::ONE, self, x, T::ZERO, y)
    }
}

/// An approximate inverse `M⁻¹` of a matrix, on the vectors of `S`.
///
/// It is passed apart from the matrix, so one that was made for old values can serve new ones.
pub trait Preconditioner<S: VectorSpace> {
    /// `z = M⁻¹ r`, without reading `z`.
    ///
    /// # Errors
    /// A vector has the wrong length, or the back end fails.
    fn precondition(
        &mut self,
        space: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<(), S::Error>;

    /// `z = M⁻¹ r`, and then the dot products of `r` with `z` and with itself. Override it to do
    /// all three in one pass.
    ///
    /// # Errors
    /// As [`precondition`](Self::precondition) and [`VectorSpace::dots`].
    #[inline]
    fn precondition_and_dots(
        &mut self,
        space: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<[S::Scalar; 2], S::Error> {
        let mut sums = [Value::ZERO; 2];
        self.precondition(space, r, z)?;
        space.dots(&[[r, z], [r, r]], &mut sums).map(|()| sums)
    }
}

impl<S: VectorSpace, M: Preconditioner<S> + ?Sized> Preconditioner<S> for &mut M {
    fn precondition(
        &mut self,
        space: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<(), S::Error> {
        M::precondition(self, space, r, z)
    }

    fn precondition_and_dots(
        &mut self,
        space: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<[S::Scalar; 2], S::Error> {
        M::precondition_and_dots(self, space, r, z)
    }
}

/// No preconditioner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity;

impl<S: VectorSpace> Preconditioner<S> for Identity {
    fn precondition(
        &mut self,
        space: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<(), S::Error> {
        space.copy(r, z)
    }
}
