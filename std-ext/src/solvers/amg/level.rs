//! The matrices of one level, with its smoother multiplied into them.
//!
//! With the weights `W` of one Jacobi step before the coarse correction `B` and one after it, a
//! V-cycle is `(2W − W A W) + (I − W A) P B R (I − A W)`. `A P` is needed for the coarse matrix
//! anyway, so three products replace four, and all the passes over vectors between them.

use super::coarsen::Coarsening;
use crate::runtime::allocator::Allocator;
use crate::solvers::system::{csr, diagonal, rows};
use crate::{CsrVec, Error, Real, Scalar, Settings};

/// The damping of the smoother, and of the step that smooths the prolongator.
const SMOOTHER_DAMPING: f64 = 1.8;
const PROLONGATOR_DAMPING: f64 = 1.5;

/// A level's matrix, and what its rows say.
pub(super) struct Level<'a, T> {
    a: &'a CsrVec<T>,
    diagonal: Vec<u32>,
    /// `|a(i, j)| / √|a(i, i) a(j, j)|` for each entry.
    pub(super) strengths: Vec<f32>,
    settings: &'a Settings,
}

impl<'a, T: Scalar> Level<'a, T> {
    pub(super) fn new(a: &'a CsrVec<T>, settings: &'a Settings) -> Result<Self, Error> {
        let (pattern, values, allocator) = (rows(a), a.values(), &mut Allocator::new(settings));
        let diagonal = diagonal(pattern, allocator)?;
        let scales = diagonal.iter().map(|&slot| size(values[slot as usize]).sqrt().recip());
        let scales: Vec<f64> = allocator.collect(diagonal.len(), scales)?;
        let mut strengths = allocator.with_capacity(values.len())?;
        for (span, scale) in pattern.spans(0..scales.len()).zip(&scales) {
            let entries = values[span.clone()].iter().zip(&pattern.cols[span]);
            strengths.extend(
                entries.map(|(&value, &col)| (size(value) * scale * scales[col as usize]) as f32),
            );
        }
        Ok(Self { a, diagonal, strengths, settings })
    }

    /// The smoother's `W`.
    pub(super) fn weights(&self) -> Result<Vec<T>, Error> {
        let (spans, values) = (rows(self.a).spans(0..self.a.nrows()), self.a.values());
        let weights = spans
            .zip(&self.diagonal)
            .map(|(span, &slot)| weight(values[slot as usize], &values[span], SMOOTHER_DAMPING));
        Allocator::new(self.settings).collect(self.a.nrows(), weights)
    }

    /// The values of `2W − W A W`, in the pattern of `A`.
    pub(super) fn smoother(&self, weights: &[T]) -> Result<Vec<T>, Error> {
        let (pattern, mut values) = (rows(self.a), self.settings.room(self.a.nnz())?);
        for ((span, &own), &weight) in
            pattern.spans(0..weights.len()).zip(&self.diagonal).zip(weights)
        {
            let entries = self.a.values()[span.clone()].iter().zip(&pattern.cols[span]);
            values.extend(entries.map(|(&value, &col)| -(weight * value) * weights[col as usize]));
            values[own as usize] += weight + weight;
        }
        Ok(values)
    }

    /// The prolongator `P`, which is the tentative one after a Jacobi step, and `A P`.
    ///
    /// With one near-null vector, that step has its weak entries lumped into the diagonal, in a way
    /// that keeps its product with the vector. That stops the coarse matrices from filling in.
    pub(super) fn prolongator(&self, step: &Coarsening<T>) -> Result<[CsrVec<T>; 2], Error> {
        let (a, pattern, allocator) = (self.a, rows(self.a), &mut Allocator::new(self.settings));
        let mut offsets = allocator.with_capacity(a.nrows() + 1)?;
        let (mut cols, mut values) =
            (allocator.with_capacity(a.nnz())?, allocator.with_capacity(a.nnz())?);
        offsets.push(0);
        for (row, span) in pattern.spans(0..a.nrows()).enumerate() {
            let (start, mut own, mut lumped) = (cols.len(), 0, T::ZERO);
            let vector = step.vector.as_ref().filter(|vector| vector[row] != T::ZERO);
            for slot in span {
                let (col, value) = (pattern.cols[slot], a.values()[slot]);
                if col as usize == row {
                    own = cols.len();
                } else if let Some(vector) =
                    vector.filter(|_| self.strengths[slot] <= step.threshold)
                {
                    lumped += value * vector[col as usize];
                    continue;
                }
                cols.push(col);
                values.push(value);
            }
            values[own] += vector.map_or(T::ZERO, |vector| lumped.over(vector[row]));
            // A row without strong entries has nothing to be smoothed towards.
            let is_alone = values.len() == start + 1;
            let weight = if is_alone {
                T::ZERO
            } else {
                weight(values[own], &values[start..], PROLONGATOR_DAMPING)
            };
            values[start..].iter_mut().for_each(|value| *value = -weight * *value);
            values[own] += T::ONE;
            offsets.push(cols.len() as u32);
        }
        let p = self.settings.spgemm(&csr(a.shape(), offsets, cols, values)?, &step.tentative)?;
        self.settings.spgemm(a, &p).map(|product| [p, product])
    }
}

fn size<T: Scalar>(value: T) -> f64 {
    value.size().to_f64()
}

/// The inverse of a diagonal entry, damped by the sum of its row's magnitudes. Any `damping` below
/// two converges on a definite matrix, so no eigenvalue has to be estimated.
fn weight<T: Scalar>(diagonal: T, row: &[T], damping: f64) -> T {
    let sum: f64 = row.iter().map(|&value| size(value)).sum();
    let factor = (damping * size(diagonal) / sum).min(1.0);
    if diagonal == T::ZERO { T::ZERO } else { T::from_real(Real::from_f64(factor)).over(diagonal) }
}

/// `(I − W A) P`, from `P` and `A P`. The second's pattern holds the first's, as `A` has a diagonal.
pub(super) fn smoothed<T: Scalar>([p, mut product]: [CsrVec<T>; 2], weights: &[T]) -> CsrVec<T> {
    let (pattern, values) = product.parts_mut();
    for ((ours, theirs), &weight) in pattern.lanes().zip(p.pattern().lanes()).zip(weights) {
        let mut theirs =
            p.pattern().indices()[theirs.clone()].iter().zip(&p.values()[theirs]).peekable();
        for (col, value) in pattern.indices()[ours.clone()].iter().zip(&mut values[ours]) {
            *value = theirs.next_if(|entry| entry.0 == col).map_or(T::ZERO, |entry| *entry.1)
                - weight * *value;
        }
    }
    product
}

/// The inverse of a small matrix, by Gauss-Jordan sweeps along its diagonal. An unknown whose pivot
/// vanishes is held at zero, which suits the singular matrix of a body that floats.
pub(super) fn inverse<T: Scalar>(a: &CsrVec<T>) -> Result<CsrVec<T>, Error> {
    let (len, rounding) = (a.nrows(), T::Real::EPSILON.to_f64().powf(0.7));
    let mut dense = vec![T::ZERO; len * len];
    a.entries().for_each(|at| dense[at.row * len + at.col] = at.value);
    let floors: Vec<_> =
        dense.iter().step_by(len + 1).map(|&value| rounding * size(value)).collect();
    for (step, &floor) in floors.iter().enumerate() {
        let mut own = dense[step * len..][..len].to_vec();
        let pivot = std::mem::replace(&mut own[step], T::ONE);
        let inverse = if size(pivot) > floor { T::ONE.over(pivot) } else { T::ZERO };
        own.iter_mut().for_each(|value| *value = *value * inverse);
        for row in dense.chunks_mut(len) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&own).for_each(|(value, &own)| *value -= factor * own);
        }
        dense[step * len..][..len].copy_from_slice(&own);
    }
    let offsets = (0..=len).map(|row| (row * len) as u32).collect();
    csr(a.shape(), offsets, (0..len * len).map(|slot| (slot % len) as u32).collect(), dense)
}
