//! Incomplete Cholesky factorisation without fill.

use super::rows::SortedRows;
use crate::solvers::checked::{add, copy, get, replace};
use crate::solvers::stopping::is_negligible;
use crate::solvers::{Preconditioner, VectorSpace};
use crate::{Csr, Error, Index, Pattern, Real, Scalar, Storage, StorageMut, Value};

const FIRST_SHIFT: f64 = 1e-3;
/// Enough doublings for a shift of 500, which makes a definite matrix with that many entries in a
/// row diagonally dominant once it is scaled. IC(0) cannot fail on such a matrix.
const MAX_RETRIES: usize = 20;

/// The IC(0) preconditioner: a factor `L` for which `L Lᴴ` equals a symmetric or Hermitian positive
/// definite matrix at each stored position of its lower triangle. The upper one is not read.
///
/// It keeps the matrix's pattern, in storages `O` and `I`, and its own values in `V`.
#[derive(Clone, Copy, Debug)]
pub struct Ic0<O, I, V> {
    rows: SortedRows<O, I>,
    factor: V,
    retries: usize,
}

impl Ic0<(), (), ()> {
    /// The number of values that the storage must hold: one for each entry.
    pub fn workspace(pattern: &impl Pattern) -> usize {
        pattern.slots()
    }
}

impl<T: Scalar, O: Storage<Item: Index>, I: Storage<Item: Index>, V: StorageMut<Item = T>>
    Ic0<O, I, V>
{
    /// Factors `a` into `storage`. Pass `a.view()` to keep the matrix.
    ///
    /// The factor need not exist, even for a definite matrix. Then `A + shift diag(A)` is factored,
    /// with a [`shift`](Self::shift) that starts at 0.001 and doubles, for up to 20 tries.
    ///
    /// # Errors
    /// `a` is not square, a row is [`Error::Unsorted`], or `storage` cannot take the length of
    /// [`Ic0::workspace`]. [`Error::ZeroPivot`] names a row whose diagonal is not stored,
    /// [`Error::NotFinite`] one that holds infinity or NaN, and [`Error::NotPositive`] one whose
    /// pivot no shift has mended.
    pub fn new(a: Csr<O, I, impl Storage<Item = T>>, storage: V) -> Result<Self, Error> {
        Self::with_retries(a, MAX_RETRIES, storage)
    }

    /// As [`new`](Self::new), but never shifts, like rocSPARSE's `csric0`.
    ///
    /// # Errors
    /// As [`new`](Self::new), with [`Error::NotPositive`] at the first such pivot.
    pub fn unshifted(a: Csr<O, I, impl Storage<Item = T>>, storage: V) -> Result<Self, Error> {
        Self::with_retries(a, 0, storage)
    }

    fn with_retries(
        a: Csr<O, I, impl Storage<Item = T>>,
        most: usize,
        mut factor: V,
    ) -> Result<Self, Error> {
        let (pattern, values) = a.into_parts();
        let (rows, values) = (SortedRows::new(pattern)?, values.as_slice());
        factor.try_resize(values.len(), T::ZERO)?;
        let mut ic = Self { rows, factor, retries: 0 };
        while let Err(error) = ic.attempt(values) {
            // A shift multiplies the diagonal, so it cannot mend one that is not positive.
            let mendable = matches!(error, Error::NotPositive { row }
                if get(values, ic.rows.split(row)?.diagonal).re() > Value::ZERO);
            if !mendable || ic.retries == most {
                return Err(error);
            }
            ic.retries += 1;
        }
        Ok(ic)
    }

    fn attempt(&mut self, values: &[T]) -> Result<(), Error> {
        let growth = T::Real::ONE + self.shift();
        let (rows, l) = (&self.rows, self.factor.as_mut_slice());
        l.fill(T::ZERO);
        for row in 0..rows.len() {
            let this = rows.split(row)?;
            let diagonal = growth * get(values, this.diagonal).re();
            let mut pivot = diagonal;
            for (slot, col) in this.lower.entries() {
                let (above, mut sum) = (rows.split(col)?, get(values, slot));
                for (theirs, col) in above.lower.entries() {
                    if let Some(ours) = this.lower.find(col) {
                        sum -= get(l, ours) * get(l, theirs).conj();
                    }
                }
                let entry = sum.over_real(get(l, above.diagonal).re());
                replace(l, slot, entry);
                pivot -= (entry * entry.conj()).re();
            }
            if !pivot.is_finite() {
                return Err(Error::NotFinite { row });
            }
            if pivot <= Value::ZERO || is_negligible(pivot, diagonal) {
                return Err(Error::NotPositive { row });
            }
            replace(l, this.diagonal, T::from_real(pivot.sqrt()));
        }
        Ok(())
    }

    /// The values of `L`, in the slots of the matrix. Those above the diagonal are zero.
    pub fn factor(&self) -> &[T] {
        self.factor.as_slice()
    }

    /// The fraction of the diagonal that was added to it, which is zero unless a try failed.
    pub fn shift(&self) -> T::Real {
        let doubled = |shift: f64, _| if shift == 0.0 { FIRST_SHIFT } else { 2.0 * shift };
        Real::from_f64((0..self.retries).fold(0.0, doubled))
    }

    /// The number of tries that failed.
    pub fn retries(&self) -> usize {
        self.retries
    }

    /// The first row in which the diagonal of `L` is at most `tolerance`.
    pub fn small_pivot(&self, tolerance: T::Real) -> Option<usize> {
        self.rows.small_pivot(self.factor(), tolerance)
    }
}

impl<T: Scalar, S, O, I, V> Preconditioner<S> for Ic0<O, I, V>
where
    S: VectorSpace<Vector = [T]>,
    O: Storage<Item: Index>,
    I: Storage<Item: Index>,
    V: Storage<Item = T>,
{
    fn precondition(&mut self, _: &mut S, r: &[T], z: &mut [T]) -> Result<(), S::Error> {
        let (rows, l) = (&self.rows, self.factor.as_slice());
        copy(rows.len(), r, z)?;
        for row in 0..rows.len() {
            let this = rows.split(row)?;
            let rest = get(z, row) - this.lower.dot(l, z);
            replace(z, row, rest.over_real(get(l, this.diagonal).re()));
        }
        // The rows of L are the columns of Lᴴ.
        for row in (0..rows.len()).rev() {
            let this = rows.split(row)?;
            let solved = get(z, row).over_real(get(l, this.diagonal).re());
            replace(z, row, solved);
            this.lower.entries().for_each(|(slot, col)| add(z, col, -get(l, slot).conj() * solved));
        }
        Ok(())
    }
}
