//! What the iterative methods and refinement share: when to stop, and how it ended.

use core::ffi::c_void;

use sparsely_core::Real;
use sparsely_core::solvers::{Outcome, Reason, Stopping};

use crate::error::{Fault, check_room};
use crate::memory::{Span, span};
use crate::misuse::Misuse;
use crate::version::{Reserved, with_reserved};

/// In the order of their numbers, from 1.
pub const REASONS: [Reason; 8] = [
    Reason::Converged,
    Reason::LeastSquares,
    Reason::IterationLimit,
    Reason::Stagnated,
    Reason::Breakdown,
    Reason::IndefiniteMatrix,
    Reason::IndefinitePreconditioner,
    Reason::NotFinite,
];

/// `sparsely_iteration`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Iteration {
    pub rtol: f64,
    pub atol: f64,
    pub max_iterations: usize,
    pub restart: usize,
    pub work: *mut c_void,
    pub work_length: usize,
    pub reason: i32,
    pub iterations: usize,
    pub residual: f64,
    pub reserved: Reserved,
}

with_reserved!(Iteration);

impl Iteration {
    /// The first `needed` values of the workspace.
    pub fn work<T>(&self, needed: usize) -> Result<Span, Fault> {
        check_room("work_length", self.work_length, needed).map(|()| span::<T>(self.work, needed))
    }

    pub fn stopping<R: Real>(&self) -> Result<Stopping<'static, R>, Misuse> {
        let (rtol, atol) = (amount(R::from_f64(self.rtol))?, amount(R::from_f64(self.atol))?);
        let mut stopping = Stopping::new().atol(atol);
        if rtol > R::ZERO || atol > R::ZERO {
            stopping = stopping.rtol(rtol);
        }
        if self.max_iterations > 0 {
            stopping = stopping.max_iterations(self.max_iterations);
        }
        Ok(stopping)
    }

    /// Stores the outcome, and fails unless it is success.
    pub fn record<R: Real>(&mut self, outcome: Outcome<R>) -> Result<(), Fault> {
        let position = REASONS.iter().position(|&reason| reason == outcome.reason);
        self.reason = position.map_or(0, |position| position as i32 + 1);
        (self.iterations, self.residual) = (outcome.iterations, outcome.residual.to_f64());
        if outcome.converged() { Ok(()) } else { Err(Fault::NotConverged(outcome.reason)) }
    }
}

/// `number`, if it is finite and not negative.
pub fn amount<R: Real>(number: R) -> Result<R, Misuse> {
    if number.is_finite() && number >= R::ZERO { Ok(number) } else { Err(Misuse::Tolerance) }
}

/// Cuts `N` vectors of `len` values off the front of `work`.
pub fn vectors<'a, T, const N: usize>(work: &mut &'a mut [T], len: usize) -> [&'a mut [T]; N] {
    core::array::from_fn(|_| work.split_off_mut(..len).unwrap_or_default())
}
