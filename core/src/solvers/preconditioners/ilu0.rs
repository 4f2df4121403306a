//! Incomplete LU factorisation without fill.

use super::rows::SortedRows;
use crate::solvers::checked::{add, copy, get, replace};
use crate::solvers::{Preconditioner, VectorSpace};
use crate::{Csr, Error, Index, Pattern, Scalar, Storage, StorageMut};

/// What [`Ilu0::boosted`] does with a small pivot, as rocSPARSE's numeric boost does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boost<T: Scalar> {
    tolerance: T::Real,
    value: T,
}

impl<T: Scalar> Boost<T> {
    /// A pivot whose magnitude is at most `tolerance` becomes `value`, whatever its sign.
    pub const fn new(tolerance: T::Real, value: T) -> Self {
        Self { tolerance, value }
    }
}

/// The ILU(0) preconditioner: factors `L U` that equal a matrix at each of its stored positions.
///
/// It keeps the matrix's pattern, in storages `O` and `I`, and its own values in `V`.
#[derive(Clone, Copy, Debug)]
pub struct Ilu0<O, I, V> {
    rows: SortedRows<O, I>,
    factors: V,
    boosts: usize,
}

impl Ilu0<(), (), ()> {
    /// The number of values that the storage must hold: one for each entry.
    pub fn workspace(pattern: &impl Pattern) -> usize {
        pattern.slots()
    }
}

impl<T: Scalar, O: Storage<Item: Index>, I: Storage<Item: Index>, V: StorageMut<Item = T>>
    Ilu0<O, I, V>
{
    /// Factors `a` into `storage`. Pass `a.view()` to keep the matrix.
    ///
    /// # Errors
    /// `a` is not square, a row is [`Error::Unsorted`], or `storage` cannot take the length of
    /// [`Ilu0::workspace`]. [`Error::ZeroPivot`] names the first row whose pivot is zero or not
    /// stored, and [`Error::NotFinite`] the first that holds infinity or NaN.
    pub fn new(a: Csr<O, I, impl Storage<Item = T>>, storage: V) -> Result<Self, Error> {
        Self::factor(a, None, storage)
    }

    /// As [`new`](Self::new), but replaces each small pivot.
    ///
    /// # Errors
    /// As [`new`](Self::new). A diagonal that is not stored cannot be boosted.
    pub fn boosted(
        a: Csr<O, I, impl Storage<Item = T>>,
        boost: Boost<T>,
        storage: V,
    ) -> Result<Self, Error> {
        Self::factor(a, Some(boost), storage)
    }

    fn factor(
        a: Csr<O, I, impl Storage<Item = T>>,
        boost: Option<Boost<T>>,
        mut factors: V,
    ) -> Result<Self, Error> {
        let (pattern, values) = a.into_parts();
        let (rows, values, mut boosts) = (SortedRows::new(pattern)?, values.as_slice(), 0);
        factors.try_resize(values.len(), T::ZERO)?;
        let lu = factors.as_mut_slice();
        copy(values.len(), values, lu)?;

        for row in 0..rows.len() {
            let this = rows.split(row)?;
            for (slot, col) in this.lower.entries() {
                let above = rows.split(col)?;
                let multiplier = get(lu, slot).over(get(lu, above.diagonal));
                replace(lu, slot, multiplier);
                for (from, col) in above.upper.entries() {
                    if let Some(to) = this.whole.find(col) {
                        add(lu, to, -multiplier * get(lu, from));
                    }
                }
            }
            if let Some(Boost { tolerance, value }) = boost
                && get(lu, this.diagonal).abs() <= tolerance
            {
                replace(lu, this.diagonal, value);
                boosts += 1;
            }
            if !this.whole.slots().all(|slot| get(lu, slot).is_finite()) {
                return Err(Error::NotFinite { row });
            }
            if get(lu, this.diagonal) == T::ZERO {
                return Err(Error::ZeroPivot { row });
            }
        }
        Ok(Self { rows, factors, boosts })
    }

    /// The values of `L` and `U`, in the slots of the matrix. `L` has a diagonal of ones, which is
    /// not stored.
    pub fn factors(&self) -> &[T] {
        self.factors.as_slice()
    }

    /// The number of pivots that were boosted.
    pub fn boosts(&self) -> usize {
        self.boosts
    }

    /// The first row whose pivot has a magnitude of at most `tolerance`.
    pub fn small_pivot(&self, tolerance: T::Real) -> Option<usize> {
        self.rows.small_pivot(self.factors(), tolerance)
    }
}

impl<T: Scalar, S, O, I, V> Preconditioner<S> for Ilu0<O, I, V>
where
    S: VectorSpace<Vector = [T]>,
    O: Storage<Item: Index>,
    I: Storage<Item: Index>,
    V: Storage<Item = T>,
{
    fn precondition(&mut self, _: &mut S, r: &[T], z: &mut [T]) -> Result<(), S::Error> {
        let (rows, lu) = (&self.rows, self.factors.as_slice());
        copy(rows.len(), r, z)?;
        for row in 0..rows.len() {
            add(z, row, -rows.split(row)?.lower.dot(lu, z));
        }
        for row in (0..rows.len()).rev() {
            let this = rows.split(row)?;
            replace(z, row, (get(z, row) - this.upper.dot(lu, z)).over(get(lu, this.diagonal)));
        }
        Ok(())
    }
}
