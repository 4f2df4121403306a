//! Division by the diagonal.

use crate::solvers::checked::{add, order};
use crate::solvers::{Preconditioner, VectorSpace};
use crate::{Array, Error, Matrix, Pattern, Scalar, SparsePattern, Storage, StorageMut};

/// The Jacobi preconditioner, which holds the inverse of a matrix's diagonal.
#[derive(Clone, Copy, Debug)]
pub struct Jacobi<V> {
    inverse: V,
}

impl Jacobi<()> {
    /// The number of values that the storage must hold: one for each row.
    pub fn workspace(pattern: &impl Pattern) -> usize {
        pattern.shape().0
    }
}

impl<T: Scalar, V: StorageMut<Item = T>> Jacobi<V> {
    /// Inverts the diagonal of `a`, in any sparse format, into `storage`. Repeated entries add up.
    ///
    /// # Errors
    /// `a` is not square, or `storage` cannot take the length of [`Jacobi::workspace`].
    /// [`Error::ZeroPivot`] or [`Error::NotFinite`] names the first row that cannot be inverted.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        mut storage: V,
    ) -> Result<Self, Error> {
        storage.try_resize(order(a.shape())?, T::ZERO)?;
        let diagonal = storage.as_mut_slice();
        diagonal.fill(T::ZERO);
        a.entries()
            .filter(|entry| entry.row == entry.col)
            .for_each(|entry| add(diagonal, entry.row, entry.value));
        for (row, value) in diagonal.iter_mut().enumerate() {
            if *value == T::ZERO {
                return Err(Error::ZeroPivot { row });
            }
            let inverse = T::ONE.over(*value);
            if !(value.is_finite() && inverse.is_finite()) {
                return Err(Error::NotFinite { row });
            }
            *value = inverse;
        }
        Ok(Self { inverse: storage })
    }

    /// Divides by the magnitudes of the diagonal instead. That is positive definite, as
    /// [`minres`](crate::solvers::minres()) requires, even if the matrix is not.
    #[must_use]
    pub fn absolute(mut self) -> Self {
        self.inverse.as_mut_slice().iter_mut().for_each(|value| *value = T::from_real(value.abs()));
        self
    }

    /// The inverse of each element of the diagonal.
    pub fn inverse(&self) -> &[T] {
        self.inverse.as_slice()
    }
}

impl<T: Scalar, S: VectorSpace<Vector = [T]>, V: Storage<Item = T>> Preconditioner<S>
    for Jacobi<V>
{
    fn precondition(&mut self, _: &mut S, r: &[T], z: &mut [T]) -> Result<(), S::Error> {
        let inverse = self.inverse.as_slice();
        Array::X.check_length(inverse.len(), r.len())?;
        Array::Y.check_length(inverse.len(), z.len())?;
        z.iter_mut().zip(r.iter().zip(inverse)).for_each(|(z, (&r, &inverse))| *z = inverse * r);
        Ok(())
    }
}
