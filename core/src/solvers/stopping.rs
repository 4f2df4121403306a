//! When a solver stops, and the one place that decides whether it has succeeded.

use core::fmt;
use core::ops::ControlFlow;

use super::outcome::{Outcome, Reason};
use crate::Real;

/// When a solver stops. It has converged once `‖b − A x‖₂ ≤ max(rtol ‖b‖₂, atol)`.
#[must_use]
pub struct Stopping<'a, R> {
    pub(super) rtol: R,
    atol: R,
    max_iterations: Option<usize>,
    callback: Option<&'a mut dyn FnMut(Progress<R>) -> ControlFlow<()>>,
}

/// What a callback sees after each iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Progress<R> {
    /// The number of iterations so far.
    pub iterations: usize,
    /// The method's own estimate of `‖b − A x‖₂`, which rounding can make too low.
    pub residual: R,
    /// The residual that counts as converged.
    pub tolerance: R,
}

impl<'a, R: Real> Stopping<'a, R> {
    /// An `rtol` of 1e-8 in double precision and 1e-4 in single, and no `atol`. The limit is ten
    /// iterations for each unknown, but at least 1,000.
    pub fn new() -> Self {
        let rtol = R::from_f64(if size_of::<R>() == size_of::<f64>() { 1e-8 } else { 1e-4 });
        Self { rtol, atol: R::ZERO, max_iterations: None, callback: None }
    }

    /// Sets the tolerance relative to `‖b‖₂`.
    pub fn rtol(self, rtol: R) -> Self {
        Self { rtol, ..self }
    }

    /// Sets the absolute tolerance.
    pub fn atol(self, atol: R) -> Self {
        Self { atol, ..self }
    }

    /// Sets the most iterations.
    pub fn max_iterations(self, iterations: usize) -> Self {
        Self { max_iterations: Some(iterations), ..self }
    }

    /// Calls `callback` after each iteration. The solver stops if it returns `Break`.
    pub fn callback(self, callback: &'a mut dyn FnMut(Progress<R>) -> ControlFlow<()>) -> Self {
        Self { callback: Some(callback), ..self }
    }

    /// The same limits, for one of several solves that these serve.
    pub fn without_callback<'b>(&self) -> Stopping<'b, R> {
        let Self { rtol, atol, max_iterations, .. } = *self;
        Stopping { rtol, atol, max_iterations, callback: None }
    }

    /// Calls the callback, if there is one.
    pub fn notify(&mut self, progress: Progress<R>) -> ControlFlow<()> {
        self.callback.as_mut().map_or(ControlFlow::Continue(()), |callback| callback(progress))
    }
}

impl<R: Real> Default for Stopping<'_, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Real> fmt::Debug for Stopping<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopping")
            .field("rtol", &self.rtol)
            .field("atol", &self.atol)
            .field("max_iterations", &self.max_iterations)
            .finish_non_exhaustive()
    }
}

/// [`Stopping`] applied to one solve.
///
/// A method runs in cycles. Each starts from the true residual, and goes on until its recurrence
/// reaches the [`target`](Self::target) or something interrupts it. The true residual then decides.
pub(super) struct Monitor<'a, R> {
    stopping: Stopping<'a, R>,
    b_norm: R,
    tolerance: R,
    limit: usize,
    iterations: usize,
    /// The true residual at the start of the last cycle.
    previous: Option<R>,
}

impl<'a, R: Real> Monitor<'a, R> {
    pub(super) fn new(stopping: Stopping<'a, R>, unknowns: usize, b_norm: R) -> Self {
        let tolerance = larger(stopping.rtol * b_norm, stopping.atol);
        let limit = stopping.max_iterations.unwrap_or(unknowns.saturating_mul(10).max(1000));
        Self { stopping, b_norm, tolerance, limit, iterations: 0, previous: None }
    }

    pub(super) fn b_norm(&self) -> R {
        self.b_norm
    }

    /// The outcome, unless another cycle should start from this true `residual`.
    pub(super) fn judge(&mut self, residual: R, interrupted: Option<Reason>) -> Option<Outcome<R>> {
        let stagnated = self.previous.replace(residual).is_some_and(|before| residual >= before);
        let reason = match interrupted {
            _ if !(residual.is_finite() && self.b_norm.is_finite()) => Reason::NotFinite,
            _ if residual <= self.tolerance || residual == R::ZERO => Reason::Converged,
            Some(reason) => reason,
            None if self.iterations >= self.limit => Reason::IterationLimit,
            None if stagnated => Reason::Stagnated,
            None => return None,
        };
        Some(Outcome { iterations: self.iterations, residual, reason })
    }

    /// The fraction of a cycle's first residual, `start`, at which the cycle ends. `misled` says
    /// that the last cycle's estimate passed, though its true residual did not.
    pub(super) fn target(&self, start: R, misled: bool) -> R {
        // Below epsilon a recurrence is only rounding, and would go on to underflow. A restart must
        // gain enough to show through the rounding, or it would be taken for stagnation.
        let (target, half) = (larger(self.tolerance / start, R::EPSILON), R::from_f64(0.5));
        if misled && target > half { half } else { target }
    }

    /// The iterations that are done, and those that are left.
    pub(super) fn iterations(&self) -> (usize, usize) {
        (self.iterations, self.limit.saturating_sub(self.iterations))
    }

    /// Counts an iteration that the callback is not to see.
    pub(super) fn skip(&mut self) {
        self.iterations = self.iterations.saturating_add(1);
    }

    /// Counts an iteration with this estimate of the residual, and says if it must be the last.
    pub(super) fn step(&mut self, residual: R) -> Option<Reason> {
        self.iterations = self.iterations.saturating_add(1);
        let progress =
            Progress { iterations: self.iterations, residual, tolerance: self.tolerance };
        if self.stopping.callback.as_mut().is_some_and(|callback| callback(progress).is_break()) {
            return Some(Reason::Cancelled);
        }
        (self.iterations >= self.limit).then_some(Reason::IterationLimit)
    }
}

/// The larger of two numbers, or `b` if either is NaN.
pub(super) fn larger<R: Real>(a: R, b: R) -> R {
    if a > b { a } else { b }
}

/// Whether `value` is no more than the rounding error of a sum whose terms have this `size`.
pub(super) fn is_negligible<R: Real>(value: R, size: R) -> bool {
    value.abs() <= rounding::<R>() * size
}

/// The rounding error of a sum, relative to the size of its terms.
pub(super) fn rounding<R: Real>() -> R {
    R::from_f64(4.0) * R::EPSILON
}
