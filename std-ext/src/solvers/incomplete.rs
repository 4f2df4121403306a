//! Jacobi, IC(0) and ILU(0) as `core` defines them, but without searching for columns: the diagonal
//! is known, and the current row is spread over a dense vector.

use std::ops::Range;

use super::system::{System, rows};
use crate::analysis::Rows;
use crate::ops::sum_terms;
use crate::{Error, Real, Scalar, Settings, Value};

/// Those of `core`: none, and then from a thousandth, doubling.
fn shifts() -> impl Iterator<Item = f64> {
    std::iter::once(0.0).chain((0..20).map(|doublings| 1e-3 * f64::from(1 << doublings)))
}

/// Whether it is quicker to search a row for a few entries than to pass over it, as at a hub.
fn is_far_longer(theirs: &Range<usize>, ours: &Range<usize>) -> bool {
    theirs.len() > 16 * (ours.len() + 4)
}

/// The pairs of slots of `ours` and of `theirs` that have the same column.
fn common(
    a: Rows<'_>,
    ours: Range<usize>,
    theirs: Range<usize>,
) -> impl Iterator<Item = (usize, usize)> {
    let find = move |slot: usize| {
        a.cols[theirs.clone()].binary_search(&a.cols[slot]).ok().map(|at| (slot, theirs.start + at))
    };
    ours.filter_map(find)
}

impl<T: Scalar> System<T> {
    /// The factors of Jacobi's preconditioner.
    pub(super) fn inverse_diagonal(&self, settings: &Settings) -> Result<Vec<T>, Error> {
        let mut inverse = settings.room(self.diagonal.len())?;
        inverse
            .extend(self.diagonal.iter().map(|&slot| T::ONE.over(self.a.values()[slot as usize])));
        let zero = inverse.iter().position(|value| !value.is_finite());
        zero.map_or(Ok(inverse), |row| Err(Error::ZeroPivot { row }))
    }

    /// `L` in the lower triangle and `Lᴴ` in the upper. Every entry must have a mirror image.
    pub(super) fn ic0(&self, settings: &Settings) -> Result<Vec<T>, Error> {
        let (mut factor, mut result) = (settings.zeros(self.a.nnz())?, Ok(()));
        for shift in shifts() {
            result = self.try_ic0(
                Real::from_f64(1.0 + shift),
                &mut factor,
                &mut settings.zeros(self.a.nrows())?,
            );
            // A shift multiplies the diagonal, so it cannot mend one that is not positive.
            let is_positive =
                |row: usize| self.a.values()[self.diagonal[row] as usize].re() > Value::ZERO;
            if !matches!(result, Err(Error::NotPositive { row }) if is_positive(row)) {
                break;
            }
        }
        result?;
        let (a, mut next) = (rows(&self.a), settings.room(self.a.nrows())?);
        next.extend_from_slice(&self.diagonal);
        for (row, &own) in self.diagonal.iter().enumerate() {
            for slot in a.start(row)..own as usize {
                let image = &mut next[a.cols[slot] as usize];
                *image += 1;
                factor[*image as usize] = factor[slot].conj();
            }
        }
        Ok(factor)
    }

    /// `dense` starts as zeros, and holds the finished part of the current row.
    fn try_ic0(&self, growth: T::Real, l: &mut [T], dense: &mut [T]) -> Result<(), Error> {
        let (a, values) = (rows(&self.a), self.a.values());
        let lower = |row: usize| a.start(row)..self.diagonal[row] as usize;
        for row in 0..a.shape.0 {
            let ours = lower(row);
            let diagonal = growth * values[ours.end].re();
            let mut pivot = diagonal;
            for slot in ours.clone() {
                let (col, finished) = (a.cols[slot] as usize, ours.start..slot);
                let theirs = lower(col);
                let inverse = T::Real::ONE / l[theirs.end].re();
                let sum = if is_far_longer(&theirs, &finished) {
                    common(a, finished, theirs)
                        .fold(T::ZERO, |sum, (ours, theirs)| sum + l[ours] * l[theirs].conj())
                } else {
                    let term = |col: u32, l: T| dense[col as usize] * l.conj();
                    sum_terms(&a.cols[theirs.clone()], &l[theirs], term, |_| ())
                };
                let entry = (values[slot] - sum) * T::from_real(inverse);
                (l[slot], dense[col]) = (entry, entry);
                pivot -= (entry * entry.conj()).re();
            }
            a.cols[ours.clone()].iter().for_each(|&col| dense[col as usize] = T::ZERO);
            if !pivot.is_finite() {
                return Err(Error::NotFinite { row });
            } else if pivot <= T::Real::from_f64(4.0) * Real::EPSILON * diagonal.abs() {
                return Err(Error::NotPositive { row });
            }
            l[ours.end] = T::from_real(pivot.sqrt());
        }
        Ok(())
    }

    /// `L` without its diagonal of ones, and `U`.
    pub(super) fn ilu0(&self, settings: &Settings) -> Result<Vec<T>, Error> {
        let (a, values) = (rows(&self.a), self.a.values());
        // Fill lands in it too, but is never read: each row first sets the columns that it has.
        let (mut lu, mut dense) =
            (settings.zeros::<T>(values.len())?, settings.zeros::<T>(a.shape.0)?);
        for (row, ours) in a.spans(0..a.shape.0).enumerate() {
            let (cols, own) = (&a.cols[ours.clone()], self.diagonal[row] as usize);
            cols.iter()
                .zip(&values[ours.clone()])
                .for_each(|(&col, &value)| dense[col as usize] = value);
            for slot in ours.start..own {
                let col = a.cols[slot] as usize;
                let pivot = self.diagonal[col] as usize;
                let (multiplier, theirs, later) =
                    (dense[col].over(lu[pivot]), pivot + 1..a.start(col + 1), slot + 1..ours.end);
                dense[col] = multiplier;
                if is_far_longer(&theirs, &later) {
                    common(a, later, theirs)
                        .for_each(|(_, at)| dense[a.cols[at] as usize] -= multiplier * lu[at]);
                } else {
                    let entries = a.cols[theirs.clone()].iter().zip(&lu[theirs]);
                    entries.for_each(|(&col, &u)| dense[col as usize] -= multiplier * u);
                }
            }
            cols.iter()
                .zip(&mut lu[ours.clone()])
                .for_each(|(&col, value)| *value = dense[col as usize]);
            if !lu[ours].iter().all(|value| value.is_finite()) {
                return Err(Error::NotFinite { row });
            } else if lu[own] == T::ZERO {
                return Err(Error::ZeroPivot { row });
            }
        }
        Ok(lu)
    }
}

#[cfg(test)]
mod tests {
    use sparsely_core::solvers::{Ic0, Ilu0};

    use super::*;
    use crate::descriptor::Operation;
    use crate::{Complex, SparseMatrix, SparsePattern};

    /// A random Hermitian matrix in which one row meets all the others.
    fn with_hub(diagonal: f64) -> System<Complex<f64>> {
        let (mut rng, mut entries) = (fastrand::Rng::with_seed(1), Vec::new());
        for row in 0..400 {
            entries.push((row, row, Complex::from(if row == 200 { 400.0 } else { diagonal })));
            for col in
                [200, rng.usize(..400), rng.usize(..400)].into_iter().filter(|&col| col != row)
            {
                let value = Complex::new(rng.f64() - 0.5, rng.f64() - 0.5);
                entries.extend([(row, col, value), (col, row, value.conj())]);
            }
        }
        let a: SparseMatrix<_> = SparseMatrix::from_triplets((400, 400), entries).unwrap();
        System::new(&a.pattern().as_any(), a.values(), Operation::None, &Settings::new()).unwrap()
    }

    #[test]
    fn factors_agree_with_those_of_core() {
        let is_close = |a: Complex<f64>, b: Complex<f64>| (a - b).abs() <= 1e-9 * (1.0 + b.abs());
        for (diagonal, shifts) in [(4.0, false), (0.7, true)] {
            let (system, settings) = (with_hub(diagonal), Settings::new());
            let (plain, ours) =
                (Ic0::new(system.a.view(), Vec::new()).unwrap(), system.ic0(&settings).unwrap());
            assert_eq!(plain.retries() > 0, shifts);
            let plain = crate::Matrix::new(system.a.pattern().clone(), plain.factor()).unwrap();
            for (at, ours) in plain.entries().zip(ours) {
                let image = || plain.get(at.col, at.row).unwrap().conj();
                assert!(is_close(ours, if at.row >= at.col { at.value } else { image() }));
            }
            let plain = Ilu0::new(system.a.view(), Vec::new()).unwrap();
            assert!(
                system
                    .ilu0(&settings)
                    .unwrap()
                    .into_iter()
                    .zip(plain.factors())
                    .all(|(a, &b)| is_close(a, b))
            );
        }
    }
}
