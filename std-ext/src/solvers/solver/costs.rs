//! Predictions of the work of each method. They are counts, so a choice never depends on a clock.
//!
//! The unit is a *product*: one multiplication of the matrix by a vector.

use super::choice::Recipe;
use super::options::{Method, PreconditionerKind};
use crate::analysis::ordering::breadth_first::Extent;
use crate::solvers::system::Survey;

/// The flops of a dense product in the time that a sparse one takes for an entry.
const DENSE_SPEED: f64 = 12.0;

/// What an analysis has found out about a factorisation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Factor {
    pub(super) entries: f64,
    pub(super) flops: f64,
    pub(super) fits: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    rows: f64,
    /// The entries of a product, with those that each row is worth.
    product: f64,
    solves: f64,
    pub(super) extent: Extent,
}

impl Costs {
    pub(super) fn new(survey: &Survey, extent: Extent, solves: usize) -> Self {
        let rows = survey.shape.0 as f64;
        Self {
            rows,
            product: 1.0 + survey.entries as f64 + 4.0 * rows,
            solves: solves.max(1) as f64,
            extent,
        }
    }

    /// Whether information needs so many steps to cross the graph that only multigrid will do.
    pub(super) fn is_deep(&self) -> bool {
        self.extent.depth > 200
    }

    /// Whether the graph is as deep as a mesh in three dimensions or fewer. Others have shortcuts,
    /// which fill in the levels of multigrid and leave nothing for an ordering to find.
    pub(super) fn is_mesh(&self) -> bool {
        (2.5 * self.extent.depth as f64).powi(3) > self.rows
    }

    /// What an iterative method takes if all goes well.
    pub(super) fn iterative(&self) -> f64 {
        100.0 + 200.0 * self.solves
    }

    /// The ordering and the factorisation of a mesh, whose widest level is about its largest front.
    pub(super) fn direct_guess(&self) -> f64 {
        let width = self.extent.width as f64;
        let ordering = if width < 100.0 || self.rows < 5000.0 { 0.0 } else { 4000.0 * self.rows };
        (ordering + 2.0 * width.powi(3) / DENSE_SPEED) / self.product
    }

    /// Whether an analysis costs too little to be worth a guess.
    pub(super) fn is_small(&self) -> bool {
        self.product < 100_000.0
    }

    /// A factorisation that has been analysed. Below a millisecond or so it counts as free.
    pub(super) fn direct(&self, factor: Factor) -> f64 {
        let work = factor.flops / DENSE_SPEED + (8.0 + 2.0 * self.solves) * factor.entries;
        if factor.fits { (work - 2e6).max(0.0) / self.product } else { f64::INFINITY }
    }

    /// What a recipe is expected to take on a matrix that has defeated another.
    pub(super) fn second_try(&self, recipe: Recipe) -> f64 {
        match recipe.preconditioner {
            PreconditionerKind::Amg if self.is_mesh() => 2.0 * self.iterative(),
            PreconditionerKind::Amg => 10.0 * self.iterative(),
            // It is no better than what failed, so it only takes over from a method that is stuck.
            _ => 1000.0 * self.iterative(),
        }
    }

    /// One iteration for each right-hand side.
    pub(super) fn iteration(&self, recipe: Recipe) -> f64 {
        let step = match recipe.preconditioner {
            PreconditionerKind::Amg => 4.0,
            PreconditionerKind::Ic0 | PreconditionerKind::Ilu0 => 3.0,
            _ => 1.5,
        };
        self.solves
            * if matches!(recipe.method, Method::Cg | Method::Minres) { step } else { 2.0 * step }
    }
}

/// The least residual after each iteration, from which the iterations to come are predicted.
#[derive(Debug, Default)]
pub(super) struct History(Vec<f64>);

impl History {
    /// Notes a residual, as a multiple of the tolerance.
    pub(super) fn push(&mut self, residual: f64) {
        self.0.push(self.0.last().map_or(residual, |least| least.min(residual)));
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The iterations that are left, if the rate stays that of the later half.
    pub(super) fn remaining(&self) -> f64 {
        let [before, .., now] = self.0[self.0.len() / 2..] else { return 0.0 };
        (self.0.len() / 2) as f64 * now.ln().max(0.0) / (before / now).ln()
    }
}
