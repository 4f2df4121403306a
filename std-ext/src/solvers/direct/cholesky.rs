//! Supernodal `P A Pᵀ = L D Lᴴ`, without pivoting. With a positive `D` it is Cholesky's factor.

use std::ops::Range;
use std::sync::Mutex;

use super::dense::{Block, Product, scatter_add, zeros};
use super::schedule::{for_each_front, peak};
use crate::analysis::fronts::{Front, Fronts};
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::{Pool, lock};
use crate::runtime::tasks::take_front;
use crate::runtime::vector::Vectors;
use crate::solvers::lanes::{dot, subtract_multiple};
use crate::{Error, Real, Scalar, Settings, Value};

/// Narrower blocks are factored a column at a time.
const LEAF_WIDTH: usize = 8;

#[derive(Debug)]
pub(crate) struct Cholesky<T> {
    fronts: Fronts,
    /// The pivot columns of each front in turn, with `D` on the diagonal.
    panels: Vec<T>,
}

fn panel_len(front: &Front) -> usize {
    front.pivots.len() * front.height()
}

impl<T: Scalar> Cholesky<T> {
    pub(crate) fn new(fronts: Fronts) -> Self {
        Self { fronts, panels: Vec::new() }
    }

    /// The bytes of the factor that are yet to be allocated, and those of one thread's scratch.
    pub(crate) fn memory(&self) -> (u64, u64) {
        let len: u64 = self.fronts.list.iter().map(|front| panel_len(front) as u64).sum();
        let scratch = peak(&self.fronts, panel_len);
        (bytes_of::<T>(len - self.panels.len() as u64), bytes_of::<T>(scratch))
    }

    /// Factors the matrix of these `values`, whose pivots must be positive if it is `definite`.
    pub(crate) fn factor(
        &mut self,
        values: &[T],
        definite: bool,
        settings: &Settings,
    ) -> Result<(), Error> {
        let (allocator, (factor, scratch)) = (&mut Allocator::new(settings), self.memory());
        allocator.check(factor.saturating_add(scratch))?;
        let threads = allocator.threads_that_fit(settings.get_threads(), scratch, factor);
        let Self { fronts, panels } = self;
        let is_fresh = panels.is_empty();
        if is_fresh {
            *panels = allocator.zeros(fronts.list.iter().map(panel_len).sum())?;
        }
        let mut rest = &mut panels[..];
        let part = |front| Mutex::new((take_front(&mut rest, panel_len(front)), Vec::new()));
        let parts: Vec<Mutex<(&mut [T], Vec<T>)>> = fronts.list.iter().map(part).collect();

        for_each_front(fronts, &settings.pool.at_most(threads), &|number, pool| {
            let (front, (panel, update)) = (&fronts.list[number], &mut *lock(&parts[number]));
            if !is_fresh {
                panel.fill(T::ZERO);
            }
            *update = zeros(front.rest().pow(2))?;
            let height = front.height();
            for entry in fronts.entries(front) {
                panel[entry.col as usize * height + entry.row as usize] =
                    values[entry.value as usize];
            }
            // A pivot that is lost in the rounding of its diagonal entry counts as zero.
            let rounding = T::Real::from_f64(4.0) * Real::EPSILON;
            let floors =
                panel.iter().step_by(height + 1).map(|a| rounding * a.re().abs()).collect();
            for child in fronts.children(number) {
                let theirs = std::mem::take(&mut lock(&parts[child]).1);
                extend_add(&theirs, fronts.in_parent(&fronts.list[child]), front, panel, update);
            }
            let rows = &fronts.order.order()[front.pivots.clone()];
            let (vectors, scaled) = (Vectors::of(settings), zeros(panel.len())?);
            let mut dense = Elimination { height, rows, floors, definite, scaled, vectors, pool };
            dense.factor(panel, 0..rows.len())?;
            dense.update(panel, 0..rows.len(), front.rest(), (update, front.rest()));
            Ok(())
        })
    }

    /// Overwrites each column of `x` with its solution.
    pub(crate) fn solve(&self, x: &mut [T], settings: &Settings) -> Result<(), Error> {
        let (fronts, len) = (&self.fronts, self.fronts.order.len());
        let mut ordered = settings.zeros(x.len())?;
        for (x, ordered) in x.chunks(len).zip(ordered.chunks_mut(len)) {
            fronts.order.apply(x, ordered)?;
        }
        let local = &mut zeros(fronts.list.iter().map(Front::height).max().unwrap_or(0))?;
        let (vectors, mut start) = (Vectors::of(settings), 0);
        for front in &fronts.list {
            let (panel, local) =
                (&self.panels[start..][..panel_len(front)], &mut local[..front.height()]);
            for x in ordered.chunks_mut(len) {
                forward(panel, front.pivots.clone(), fronts.below(front), x, local, vectors);
            }
            start += panel.len();
        }
        for front in fronts.list.iter().rev() {
            start -= panel_len(front);
            let (panel, local) =
                (&self.panels[start..][..panel_len(front)], &mut local[..front.height()]);
            for x in ordered.chunks_mut(len) {
                backward(panel, front.pivots.clone(), fronts.below(front), x, local, vectors);
            }
        }
        let mut pairs = ordered.chunks(len).zip(x.chunks_mut(len));
        pairs.try_for_each(|(ordered, x)| fronts.order.view().inverse().apply(ordered, x))
    }
}

/// Adds the lower triangle of a child's update to a front, at these `places`.
fn extend_add<T: Scalar>(
    theirs: &[T],
    places: &[u32],
    front: &Front,
    panel: &mut [T],
    update: &mut [T],
) {
    let (width, len) = (front.pivots.len(), places.len());
    let in_panel = places.partition_point(|&place| (place as usize) < width);
    for (at, &col) in places[..in_panel].iter().enumerate() {
        let to = &mut panel[col as usize * front.height()..];
        scatter_add(&theirs[at * len + at..], &places[at..], to);
    }
    let places: Vec<u32> = places[in_panel..].iter().map(|place| place - width as u32).collect();
    for (at, &col) in places.iter().enumerate() {
        let to = &mut update[col as usize * front.rest()..];
        scatter_add(&theirs[(in_panel + at) * (len + 1)..], &places[at..], to);
    }
}

/// The dense work on one front.
struct Elimination<'a, T: Scalar> {
    height: usize,
    /// The caller's number of each pivot row.
    rows: &'a [u32],
    /// What each pivot must exceed.
    floors: Vec<T::Real>,
    definite: bool,
    /// Room for a block of `D Lᴴ`.
    scaled: Vec<T>,
    vectors: Vectors,
    pool: &'a Pool,
}

impl<T: Scalar> Elimination<'_, T> {
    /// Factors some columns of the panel, which the earlier ones have updated already.
    fn factor(&mut self, panel: &mut [T], cols: Range<usize>) -> Result<(), Error> {
        if cols.len() <= LEAF_WIDTH {
            return self.vectors.run(
                #[inline(always)]
                || self.factor_leaf(panel, cols),
            );
        }
        let middle = cols.start + (cols.len() / 2).next_multiple_of(LEAF_WIDTH);
        self.factor(panel, cols.start..middle)?;
        let (left, right) = panel.split_at_mut(middle * self.height);
        self.update(
            left,
            cols.start..middle,
            cols.end - middle,
            (&mut right[middle..], self.height),
        );
        self.factor(panel, middle..cols.end)
    }

    #[inline(always)]
    fn factor_leaf(&self, panel: &mut [T], cols: Range<usize>) -> Result<(), Error> {
        let height = self.height;
        for col in cols.clone() {
            let (left, right) = panel.split_at_mut(col * height);
            let column = &mut right[col..height];
            for earlier in cols.start..col {
                let l = &left[earlier * height..][..height];
                subtract_multiple(l[col].conj() * l[earlier], &l[col..], column);
            }
            let (pivot, row) = (column[0].re(), self.rows[col] as usize);
            if !pivot.is_finite() {
                return Err(Error::NotFinite { row });
            } else if self.definite && pivot <= self.floors[col] {
                return Err(Error::NotPositive { row });
            } else if pivot.abs() <= self.floors[col] {
                return Err(Error::ZeroPivot { row });
            }
            let inverse = T::from_real(T::Real::ONE / pivot);
            for value in column.iter_mut() {
                *value = *value * inverse;
            }
            column[0] = T::from_real(pivot);
        }
        Ok(())
    }

    /// Subtracts what the finished `cols` add to the `len` columns after them. Those start at
    /// `to[0]` with their first diagonal element, and lie `step` apart.
    fn update(
        &mut self,
        panel: &[T],
        cols: Range<usize>,
        len: usize,
        (to, step): (&mut [T], usize),
    ) {
        let (height, depth) = (self.height, cols.len());
        for (at, col) in cols.clone().enumerate() {
            let l = &panel[col * height..][..height];
            for (scaled, &below) in
                self.scaled[at..].iter_mut().step_by(depth).zip(&l[cols.end..][..len])
            {
                *scaled = l[col] * below.conj();
            }
        }
        let a = Block { values: &panel[cols.start * height + cols.end..], step: height };
        let b = Block { values: &self.scaled, step: depth };
        Product { shape: (height - cols.end, len), depth, a, b }
            .subtract_from(to, step, true, self.pool);
    }
}

/// Solves with one front's columns of `L D`.
fn forward<T: Scalar>(
    panel: &[T],
    pivots: Range<usize>,
    below: &[u32],
    x: &mut [T],
    local: &mut [T],
    vectors: Vectors,
) {
    let (width, height) = (pivots.len(), local.len());
    local[..width].copy_from_slice(&x[pivots.clone()]);
    local[width..].fill(T::ZERO);
    vectors.run(
        #[inline(always)]
        || {
            for (col, (l, x)) in panel.chunks_exact(height).zip(&mut x[pivots]).enumerate() {
                *x = local[col].over_real(l[col].re());
                subtract_multiple(local[col], &l[col + 1..], &mut local[col + 1..]);
            }
        },
    );
    scatter_add(&local[width..], below, x);
}

/// Solves with one front's rows of `Lᴴ`.
fn backward<T: Scalar>(
    panel: &[T],
    pivots: Range<usize>,
    below: &[u32],
    x: &mut [T],
    local: &mut [T],
    vectors: Vectors,
) {
    let (width, height) = (pivots.len(), local.len());
    local[width..].iter_mut().zip(below).for_each(|(local, &row)| *local = x[row as usize]);
    vectors.run(
        #[inline(always)]
        || {
            for (col, (l, x)) in panel.chunks_exact(height).zip(&mut x[pivots]).enumerate().rev() {
                *x -= dot(&l[col + 1..], &local[col + 1..]);
                local[col] = *x;
            }
        },
    );
}
