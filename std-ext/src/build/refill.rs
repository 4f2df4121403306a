//! Assembling once, and then again and again with new values.

use super::assemble::assemble;
use super::triplets::Triplets;
use crate::Pattern;
use crate::internal::{conjugated, find_slot, targets_of_each};
use crate::mtx::Layout;
use crate::runtime::allocator::Allocator;
use crate::runtime::pool::Pool;
use crate::runtime::tasks::TASK_SIZE;
use crate::{Array, Coo, CsrVec, Error, Index, Scalar, Settings, SparseMatrix, Storage, Symmetry};

/// A task sums the terms of this many slots, which stay in the cache.
const BAND: usize = 1 << 13;

/// The map from triplets to the slots of the matrix that they assemble to.
///
/// It refills that matrix on every thread, with no sort. Each slot gets its triplets in their order,
/// so the sums are those of [`AssemblyMap`](crate::AssemblyMap), whatever the number of threads.
///
/// ```
/// use sparsely_std::{AssemblyPlan, CooVec, Settings, Symmetry};
///
/// // Two springs, each given by one triangle of its element matrix.
/// let mut triplets = CooVec::<f64>::empty((3, 3));
/// for (i, j) in [(0, 1), (2, 1)] {
///     triplets.push(i, i, 1.0)?;
///     triplets.push(i, j, -1.0)?;
///     triplets.push(j, j, 1.0)?;
/// }
/// let (mut k, plan) = AssemblyPlan::assemble(&triplets, Symmetry::Symmetric, &Settings::new())?;
/// assert_eq!(k.values(), [1.0, -1.0, -1.0, 2.0, -1.0, -1.0, 1.0]);
///
/// plan.refill(&[2.0, -2.0, 2.0, 5.0, -5.0, 5.0], k.values_mut())?;
/// assert_eq!(k.values(), [2.0, -2.0, -2.0, 7.0, -5.0, -5.0, 5.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AssemblyPlan {
    /// Sorted by band of slots, and within each by triplet.
    terms: Vec<Term>,
    /// Where each band's terms start, and where the last ones end.
    starts: Vec<usize>,
    triplets: usize,
    slots: usize,
    pool: Pool,
}

/// From the high bits down: a triplet, whether it is conjugated, and its slot within the band.
#[derive(Clone, Copy, Debug)]
struct Term(u64);

impl Term {
    fn new(triplet: usize, conjugate: bool, slot: usize) -> Self {
        Self((2 * triplet as u64 + u64::from(conjugate)) * BAND as u64 + (slot % BAND) as u64)
    }

    #[inline(always)]
    fn parts(self) -> (usize, bool, usize) {
        let source = self.0 / BAND as u64;
        ((source / 2) as usize, source % 2 == 1, self.0 as usize % BAND)
    }
}

impl AssemblyPlan {
    /// Sums `triplets` into a sorted matrix, and gives that with its map.
    ///
    /// With a `symmetry`, each triplet off the diagonal is also added at its mirror image, on
    /// whichever side it stands. So an element matrix is given by one triangle, and the result is whole.
    ///
    /// # Errors
    /// The symmetry is skew, or the matrix has one and is not square. The matrix has too many entries
    /// for its index type, or the work passes the memory budget.
    pub fn assemble<T: Scalar, I: Index>(
        triplets: &Coo<impl Storage<Item = I>, impl Storage<Item = T>>,
        symmetry: Symmetry,
        settings: &Settings,
    ) -> Result<(SparseMatrix<T, I>, Self), Error> {
        let (each, shape, len) = (targets_of_each(symmetry)?, triplets.shape(), triplets.nnz());
        if symmetry != Symmetry::General && shape.0 != shape.1 {
            return Err(Error::NotSquare);
        }
        let (pattern, allocator) = (triplets.pattern().view(), &mut Allocator::new(settings));
        let at = |indices: &[I], triplet: usize| indices[triplet].to_zero_based(pattern.base());
        // A triplet's position, and then that of its mirror image if it has one.
        let positions = |triplet: usize| {
            let (row, col) = (at(pattern.rows(), triplet), at(pattern.cols(), triplet));
            [(row, col), (col, row)].into_iter().take(if row == col { 1 } else { each })
        };

        // With values of one, assembly moves only the positions.
        let mut ones = Triplets::<T, I>::default();
        allocator.check(Triplets::<T, I>::bytes((len * each) as u64))?;
        ones.reserve(len * each, Layout::Coordinate)?;
        for (row, col) in (0..len).flat_map(positions) {
            ones.push(crate::Entry { row: row as u64, col: col as u64, value: T::ONE });
        }
        let mut a: CsrVec<T, I> =
            assemble(ones, shape, Symmetry::General, false, allocator.settings())?;
        let (offsets, cols) = (a.pattern().offsets(), a.pattern().indices());
        allocator
            .take((size_of_val(offsets) + size_of_val(cols) + size_of_val(a.values())) as u64)?;

        let mut targets = allocator.filled(len * each, I::PADDING)?;
        let parts = targets.chunks_mut(TASK_SIZE * each).zip((0..len).step_by(TASK_SIZE));
        let assembled = a.pattern();
        settings.pool.for_each(parts, |(targets, first)| {
            for (triplet, targets) in (first..).zip(targets.chunks_mut(each)) {
                for (target, (row, col)) in targets.iter_mut().zip(positions(triplet)) {
                    *target = find_slot(assembled, row, col).map_or(I::PADDING, I::truncate);
                }
            }
        });
        let plan = Self::new(&targets, symmetry, a.nnz(), allocator)?;
        plan.refill(triplets.values(), a.values_mut())?;
        Ok((a.into(), plan))
    }

    /// A counting sort by band of the `targets`, which are laid out as in an `AssemblyMap`.
    fn new<I: Index>(
        targets: &[I],
        symmetry: Symmetry,
        slots: usize,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let each = targets_of_each(symmetry)?;
        let used = targets.iter().enumerate().filter(|&(_, &slot)| slot != I::PADDING);
        let used = used.map(|(at, slot)| (at, slot.to_usize()));
        let mut starts = vec![0; slots.div_ceil(BAND) + 1];
        used.clone().for_each(|(_, slot)| starts[slot / BAND + 1] += 1);
        // Each count becomes its band's start, and placing the terms moves that to its end.
        let len = starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut terms = allocator.filled(len, Term(0))?;
        for (at, slot) in used {
            let (triplet, is_image) = if each == 1 { (at, false) } else { (at / 2, at % 2 == 1) };
            let place = &mut starts[slot / BAND + 1];
            terms[*place] = Term::new(triplet, is_image && symmetry == Symmetry::Hermitian, slot);
            *place += 1;
        }
        let pool = allocator.settings().pool.at_most(len / TASK_SIZE);
        Ok(Self { terms, starts, triplets: targets.len() / each, slots, pool })
    }

    /// Sets the `values` of the assembled matrix to the sums of new values of the `triplets`.
    ///
    /// # Errors
    /// Either array has the wrong length. `values` is then untouched.
    pub fn refill<T: Scalar>(&self, triplets: &[T], values: &mut [T]) -> Result<(), Error> {
        Array::X.check_length(self.triplets, triplets.len())?;
        Array::Values.check_length(self.slots, values.len())?;
        self.pool.for_each(values.chunks_mut(BAND).enumerate(), |(band, sums)| {
            sums.fill(T::ZERO);
            for term in &self.terms[self.starts[band]..self.starts[band + 1]] {
                let (triplet, conjugate, slot) = term.parts();
                sums[slot] += conjugated(conjugate, triplets[triplet]);
            }
        });
        Ok(())
    }
}
