//! What every iterative method shares: cycles that start from the true residual and are judged by it.

use core::convert::Infallible;

use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::{Monitor, Stopping, larger};
use crate::{Error, Real, Scalar, Value};

/// Why a cycle ends.
pub(super) enum End<E> {
    /// The method's own estimate has passed.
    Target,
    /// The method can go no further without a fresh residual.
    Restart,
    /// The solve is over.
    Stop(Reason),
    /// The back end has failed.
    Failed(E),
}

impl<E> From<E> for End<E> {
    fn from(error: E) -> Self {
        Self::Failed(error)
    }
}

/// The result of a step that may end its cycle, so that `?` leaves the method's loop.
pub(super) type Step<T, S> = Result<T, End<<S as VectorSpace>::Error>>;

/// One solve in progress.
///
/// A method divides the residual by [`scale`](Self::scale) as its cycle starts, and multiplies its
/// updates of `x` by it. No dot product then depends on the scale of `b`.
pub(super) struct Solve<'a, 'c, S: VectorSpace, A, M> {
    pub(super) space: &'a mut S,
    pub(super) a: A,
    pub(super) preconditioner: M,
    pub(super) b: &'a S::Vector,
    pub(super) x: &'a mut S::Vector,
    /// The norm of the residual at the start of the cycle, kept clear of underflow.
    pub(super) scale: RealOf<S>,
    /// The residual, over `scale`, at which the cycle ends.
    pub(super) target: RealOf<S>,
    monitor: Monitor<'c, RealOf<S>>,
}

impl<'a, 'c, T: Scalar, S, A, M> Solve<'a, 'c, S, A, M>
where
    S: VectorSpace<Scalar = T>,
    A: LinearOperator<Vector = S::Vector, Error = S::Error>,
    M: Preconditioner<S>,
{
    pub(super) fn new(
        space: &'a mut S,
        a: A,
        preconditioner: M,
        b: &'a S::Vector,
        x: &'a mut S::Vector,
        stopping: Stopping<'c, T::Real>,
    ) -> Result<Self, S::Error> {
        let monitor = Monitor::new(stopping, a.shape().1, space.norm(b)?);
        Ok(Self { space, a, preconditioner, b, x, scale: Value::ONE, target: Value::ONE, monitor })
    }

    /// [`run`](Self::run), for a method that needs a square matrix.
    pub(super) fn run_square(
        mut self,
        residual: &mut S::Vector,
        cycle: impl FnMut(&mut Self, &mut S::Vector) -> Step<Infallible, S>,
    ) -> Result<Outcome<T::Real>, S::Error> {
        let (rows, cols) = self.a.shape();
        if rows != cols {
            return Err(Error::NotSquare.into());
        }
        self.run(residual, |solve| solve.space.copy(solve.b, solve.x), cycle)
    }

    /// Runs cycles until the true residual settles the outcome. Each finds `b − A x` in `residual`,
    /// and may overwrite it. `clear` sets `x` to zero, and is called only if `b` is zero.
    pub(super) fn run(
        &mut self,
        residual: &mut S::Vector,
        clear: impl FnOnce(&mut Self) -> Result<(), S::Error>,
        mut cycle: impl FnMut(&mut Self, &mut S::Vector) -> Step<Infallible, S>,
    ) -> Result<Outcome<T::Real>, S::Error> {
        if self.monitor.b_norm() == Value::ZERO {
            // A wrong length is found here, before `x` is touched.
            self.true_residual(residual)?;
            clear(self)?;
        }
        let mut end = End::Restart;
        loop {
            let (interrupted, misled) = match end {
                End::Target => (None, true),
                End::Restart => (None, false),
                End::Stop(reason) => (Some(reason), false),
                End::Failed(error) => return Err(error),
            };
            let start = self.true_residual(residual)?;
            if let Some(outcome) = self.monitor.judge(start, interrupted) {
                return Ok(outcome);
            }
            self.scale = larger(start, Real::MIN_POSITIVE);
            self.target = self.monitor.target(start, misled) * (start / self.scale);
            Err(end) = cycle(self, residual);
        }
    }

    fn true_residual(&mut self, residual: &mut S::Vector) -> Result<T::Real, S::Error> {
        self.a.apply(self.x, residual)?;
        self.space.axpby(T::ONE, self.b, -T::ONE, residual)?;
        self.space.norm(residual)
    }

    /// Counts an iteration whose residual, over [`scale`](Self::scale), is about `estimate`.
    pub(super) fn step(&mut self, estimate: T::Real) -> Step<(), S> {
        match self.monitor.step(estimate * self.scale) {
            Some(reason) => Err(End::Stop(reason)),
            None if estimate <= self.target => Err(End::Target),
            None => Ok(()),
        }
    }

    /// `z = M⁻¹ r`.
    pub(super) fn precondition(&mut self, r: &S::Vector, z: &mut S::Vector) -> Step<(), S> {
        Ok(self.preconditioner.precondition(self.space, r, z)?)
    }

    /// The norm of `v`, which must be finite.
    pub(super) fn norm(&mut self, v: &S::Vector) -> Step<T::Real, S> {
        finite::<S>(self.space.norm(v)?)
    }

    /// `to = from / divisor`. A zero vector may be divided by its norm, and gives zero.
    pub(super) fn divide(
        &mut self,
        from: &S::Vector,
        divisor: T::Real,
        to: &mut S::Vector,
    ) -> Step<(), S> {
        let inverse = T::Real::ONE / larger(divisor, Real::MIN_POSITIVE);
        self.combine(inverse, from, Value::ZERO, to)
    }

    /// `to = from / ‖from‖`, and gives that norm.
    pub(super) fn normalise(&mut self, from: &S::Vector, to: &mut S::Vector) -> Step<T::Real, S> {
        let norm = self.norm(from)?;
        self.divide(from, norm, to)?;
        Ok(norm)
    }

    /// `v = alpha u + beta v`, with real coefficients.
    pub(super) fn combine(
        &mut self,
        alpha: T::Real,
        u: &S::Vector,
        beta: T::Real,
        v: &mut S::Vector,
    ) -> Step<(), S> {
        Ok(self.space.axpby(T::from_real(alpha), u, T::from_real(beta), v)?)
    }

    /// Adds to `x` a multiple of a direction that was found for the scaled residual.
    pub(super) fn advance(&mut self, length: T::Real, direction: &S::Vector) -> Step<(), S> {
        Ok(self.space.axpby(T::from_real(length * self.scale), direction, T::ONE, self.x)?)
    }
}

fn finite<S: VectorSpace>(value: RealOf<S>) -> Step<RealOf<S>, S> {
    if value.is_finite() { Ok(value) } else { Err(End::Stop(Reason::NotFinite)) }
}

/// A quadratic form that must be positive. `indefinite` is the reason if it is not.
pub(super) fn positive<S: VectorSpace>(form: RealOf<S>, indefinite: Reason) -> Step<RealOf<S>, S> {
    if finite::<S>(form)? > Value::ZERO { Ok(form) } else { Err(End::Stop(indefinite)) }
}
