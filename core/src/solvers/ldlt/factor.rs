//! The numeric factorisation, one column of `L` at a time.

use super::analysis::LdltAnalysis;
use super::column::Column;
use super::regularisation::Regularisation;
use crate::solvers::checked::{add, get, replace};
use crate::solvers::stopping::larger;
use crate::{Array, Error, Index, Real, Scalar, Value};

/// The factors `L` and `D` of a symmetric or Hermitian matrix.
///
/// ```
/// use sparsely_core::descriptor::{FillMode, IndexBase};
/// use sparsely_core::solvers::{EliminationTree, Inertia};
/// use sparsely_core::CsrPattern;
///
/// // The lower triangle of [4 2; 2 -1].
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 1, 3], [0u16, 0, 1])?;
/// let (mut scratch, mut indices) = ([0; EliminationTree::workspace(2, 3)], [0u16; 24]);
/// let tree = EliminationTree::new(&pattern, FillMode::Lower, &[1u16, 0], &mut scratch)?;
/// let analysis = tree.analyse(&mut indices)?;
///
/// let (mut storage, mut work, mut x) = ([0.0f32; 3], [0.0; 2], [8.0, 0.0]);
/// let ldlt = analysis.factor(&[4.0, 2.0, -1.0], None, &mut storage, &mut work)?;
/// ldlt.solve_in_place(&mut x)?;
/// assert_eq!((x, ldlt.inertia()), ([1.0, 2.0], Inertia { positive: 1, negative: 1 }));
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ldlt<'a, T, I> {
    pub(super) analysis: LdltAnalysis<'a, I>,
    /// The inverse of each step's pivot, so that a solve needs no division.
    pub(super) inverse_d: &'a [T],
    pub(super) l: &'a [T],
    replaced: usize,
}

/// How many eigenvalues of a matrix have each sign. A matrix that was factored has none of zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Inertia {
    /// The number above zero.
    pub positive: usize,
    /// The number below zero.
    pub negative: usize,
}

impl<'a, I: Index> LdltAnalysis<'a, I> {
    /// Factors the matrix that has these `values` in the analysed pattern. The imaginary part of
    /// its diagonal is ignored.
    ///
    /// `storage` takes the factor, and needs [`factor_len`](super::LdltSizes::factor_len) elements.
    /// `work` needs one for each row. Both may have any contents.
    ///
    /// # Errors
    /// An array has the wrong length. [`Error::ZeroPivot`] names a row whose pivot is zero or, without
    /// regularisation, is lost in the rounding of its terms. [`Error::NotFinite`] names one that
    /// met infinity or NaN. Rows have the matrix's own numbers.
    pub fn factor<T: Scalar>(
        &self,
        values: &[T],
        regularisation: Option<Regularisation<'_, T::Real>>,
        storage: &'a mut [T],
        work: &mut [T],
    ) -> Result<Ldlt<'a, T, I>, Error> {
        let sizes = self.sizes();
        Array::Values.check_length(sizes.slots, values.len())?;
        Array::Workspace.check_room(sizes.factor_len(), storage.len())?;
        Array::Workspace.check_room(sizes.rows, work.len())?;
        let mut scale = T::Real::ZERO;
        if let Some(regularisation) = &regularisation {
            Array::Diagonal.check_length(sizes.rows, regularisation.signs.len())?;
            scale = regularisation.scale.unwrap_or_else(|| self.largest(values));
        }
        let (d, rest) = storage.split_at_mut_checked(sizes.rows).unwrap_or_default();
        let l = rest.get_mut(..sizes.l_entries).unwrap_or_default();
        let (mut replaced, mut steps) = (0, T::Real::ZERO);

        work.fill(T::ZERO);
        for (step, row) in self.steps() {
            self.a_col((step, row), values).for_each(|(row, value)| add(work, row, value));
            let diagonal = get(work, row).re();
            let mut column = Column { pivot: diagonal, size: diagonal.abs(), work };
            column.subtract_finished(self, step, (d, l));
            let Column { mut pivot, size, .. } = column;

            steps += Value::ONE;
            if !size.is_finite() {
                return Err(Error::NotFinite { row });
            }
            if let Some(regularisation) = &regularisation {
                let (altered, is_replaced) = regularisation.apply(row, pivot, scale);
                (pivot, replaced) = (altered, replaced + usize::from(is_replaced));
            } else if is_rounding(pivot, size, steps) {
                return Err(Error::ZeroPivot { row });
            }
            let inverse = T::Real::ONE / pivot;
            if !inverse.is_finite() {
                return Err(Error::ZeroPivot { row });
            }
            replace(d, step, T::from_real(pivot));
            if let Some(slots) = self.l_cols.range(step)
                && let Some(rows) = self.l_cols.items.get(slots.clone())
                && let Some(l) = l.get_mut(slots)
            {
                for (row, l) in rows.iter().zip(l) {
                    let Some(value) = work.get_mut(row.to_usize()) else { break };
                    *l = core::mem::take(value) * T::from_real(inverse);
                }
            }
        }
        d.iter_mut().for_each(|d| *d = T::from_real(T::Real::ONE / d.re()));
        Ok(Ldlt { analysis: *self, inverse_d: d, l, replaced })
    }

    /// The size of the largest finite entry. Any other is reported when its row is reached.
    fn largest<T: Scalar>(&self, values: &[T]) -> T::Real {
        let sizes = self.a_slots().map(|slot| get(values, slot).size());
        sizes.filter(|size| size.is_finite()).fold(Value::ZERO, larger)
    }
}

/// Whether a pivot, whose terms have this `size`, may be all rounding. Every step so far adds to the
/// error, which grows about as the root of their number. Squares spare firmware the root.
fn is_rounding<R: Real>(pivot: R, size: R, steps: R) -> bool {
    let roundings = pivot / size / (R::from_f64(4.0) * R::EPSILON);
    roundings * roundings <= steps
}

impl<'a, T: Scalar, I: Index> Ldlt<'a, T, I> {
    /// Adopts the `storage` that [`LdltAnalysis::factor`] filled, perhaps on another machine, so
    /// that firmware can solve from flash. It reports no replaced pivots.
    ///
    /// # Errors
    /// [`Error::Length`] unless there are [`factor_len`](super::LdltSizes::factor_len) values.
    pub const fn from_raw(analysis: LdltAnalysis<'a, I>, storage: &'a [T]) -> Result<Self, Error> {
        let (expected, found) = (analysis.sizes().factor_len(), storage.len());
        match storage.split_at_checked(analysis.sizes().rows) {
            Some((inverse_d, l)) if found == expected => {
                Ok(Self { analysis, inverse_d, l, replaced: 0 })
            }
            _ => Err(Error::Length { array: Array::Values, expected, found }),
        }
    }

    /// The inertia of the matrix that was factored, regularisation included.
    pub fn inertia(&self) -> Inertia {
        let positive = self.inverse_d.iter().filter(|d| d.re() > Value::ZERO).count();
        Inertia { positive, negative: self.inverse_d.len() - positive }
    }

    /// The number of pivots that dynamic regularisation replaced.
    pub fn replaced_pivots(&self) -> usize {
        self.replaced
    }
}
