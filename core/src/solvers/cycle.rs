//! What every iterative method shares: cycles that start from the true residual and are judged by it.

use core::convert::Infallible;

use super::coefficient::{Coefficient, RealCoefficient};
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{End, RealIn, RealOf, Recurrence, Step, VectorSpace};
use super::stopping::{Monitor, Stopping, larger, rounding};
use crate::{Error, Value};

/// The iterations that a device is given at a time lie between these.
const LEAST_BATCH: usize = 4;
const MOST_BATCH: usize = 32;

/// One solve in progress.
///
/// A method divides the residual by [`scale`](Self::scale) as its cycle starts, and multiplies its
/// updates of `x` by it. No dot product then depends on the scale of `b`.
pub(super) struct Solve<'a, 'c, S: VectorSpace, K, A, M> {
    pub(super) space: &'a mut S,
    pub(super) recurrence: &'a K,
    pub(super) a: A,
    pub(super) preconditioner: M,
    pub(super) b: &'a S::Vector,
    pub(super) x: &'a mut S::Vector,
    /// The norm of the residual at the start of the cycle, kept clear of underflow.
    pub(super) scale: RealOf<S>,
    /// The residual, over `scale`, at which the cycle ends.
    pub(super) target: RealOf<S>,
    monitor: Monitor<'c, RealOf<S>>,
    /// The iterations that are queued, and not yet counted.
    queued: usize,
}

impl<'a, 'c, S: VectorSpace, K, A, M> Solve<'a, 'c, S, K, A, M>
where
    K: Recurrence<'a, S>,
    A: LinearOperator<Vector = S::Vector, Error = S::Error>,
    M: Preconditioner<S>,
{
    pub(super) fn new(
        space: &'a mut S,
        recurrence: &'a K,
        a: A,
        preconditioner: M,
        b: &'a S::Vector,
        x: &'a mut S::Vector,
        stopping: Stopping<'c, RealOf<S>>,
    ) -> Result<Self, S::Error> {
        let monitor = Monitor::new(stopping, a.shape().1, space.norm(b)?);
        let (scale, target) = (Value::ONE, Value::ONE);
        Ok(Self { space, recurrence, a, preconditioner, b, x, scale, target, monitor, queued: 0 })
    }

    /// [`run`](Self::run), for a method that needs a square matrix.
    pub(super) fn run_square(
        mut self,
        residual: &mut S::Vector,
        cycle: impl FnMut(&mut Self, &mut S::Vector) -> Step<Infallible, S>,
    ) -> Result<Outcome<RealOf<S>>, S::Error> {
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
    ) -> Result<Outcome<RealOf<S>>, S::Error> {
        if self.monitor.b_norm() == Value::ZERO {
            // A wrong length is found here, before `x` is touched.
            self.true_residual(residual)?;
            clear(self)?;
        }
        let mut end = End::Restart;
        loop {
            let (interrupted, misled) = match end {
                End::Target => (None, true),
                End::Restart | End::HalfWay => (None, false),
                End::Stop(reason) => (Some(reason), false),
                End::Failed(error) => return Err(error),
            };
            let start = self.true_residual(residual)?;
            if let Some(outcome) = self.monitor.judge(start, interrupted) {
                return Ok(outcome);
            }
            self.scale = larger(start, crate::Real::MIN_POSITIVE);
            self.target = self.monitor.target(start, misled) * (start / self.scale);
            self.recurrence.resume();
            Err(end) = cycle(self, residual);
        }
    }

    fn true_residual(&mut self, residual: &mut S::Vector) -> Result<RealOf<S>, S::Error> {
        self.a.apply(self.x, residual)?;
        self.space.axpby(Value::ONE, self.b, -S::Scalar::ONE, residual)?;
        self.space.norm(residual)
    }

    /// Counts an iteration whose residual, over [`scale`](Self::scale), is about `estimate`.
    pub(super) fn count(&mut self, estimate: RealOf<S>) -> Step<(), S> {
        match self.monitor.step(estimate * self.scale) {
            Some(reason) => Err(End::Stop(reason)),
            None if estimate <= self.target => Err(End::Target),
            None => Ok(()),
        }
    }

    /// Ends an iteration. A device's are [counted](Self::count) later, a batch at a time.
    pub(super) fn step(&mut self, estimate: RealIn<'a, K, S>) -> Step<(), S> {
        let mut place = S::Scalar::ZERO;
        self.recurrence.send(K::Value::from_real(estimate), &mut place)?;
        if !K::QUEUED {
            return self.count(place.re());
        }
        self.end_if(estimate.at_most(self.known(self.target)), End::Target)?;
        self.queued += 1;
        if self.queued < self.batch() {
            return Ok(());
        }
        let mut counted = Ok(());
        for _ in 0..core::mem::take(&mut self.queued) {
            if let Err(end) = self.recurrence.collect(&mut place) {
                return counted.and(Err(end));
            }
            // The callback cannot undo the iterations that follow in its batch.
            counted =
                counted.inspect_err(|_| self.monitor.skip()).and_then(|()| self.count(place.re()));
        }
        counted
    }

    /// The iterations to queue before the next wait. The products of those after the last are
    /// wasted, so a batch grows with the work that is done.
    pub(super) fn batch(&self) -> usize {
        let (done, left) = self.monitor.iterations();
        if K::QUEUED { (done / 8).clamp(LEAST_BATCH, MOST_BATCH).min(left).max(1) } else { 1 }
    }

    /// A number of the host's as a coefficient.
    pub(super) fn known(&self, value: RealOf<S>) -> RealIn<'a, K, S> {
        self.recurrence.known(value)
    }

    /// Waits for a coefficient, before any iteration is queued.
    pub(super) fn read(&self, value: RealIn<'a, K, S>) -> Step<RealOf<S>, S> {
        let mut place = S::Scalar::ZERO;
        self.recurrence.send(K::Value::from_real(value), &mut place)?;
        self.recurrence.collect(&mut place).map(|()| place.re())
    }

    pub(super) fn end_if(&self, test: Test<'a, K, S>, end: End<S::Error>) -> Step<(), S> {
        self.recurrence.end_if(test, end)
    }

    /// Whether `value` is no more than the rounding error of a sum whose terms have this `size`.
    pub(super) fn is_negligible(
        &self,
        value: RealIn<'a, K, S>,
        size: RealIn<'a, K, S>,
    ) -> Test<'a, K, S> {
        value.abs().at_most(self.known(rounding()) * size)
    }

    /// A quadratic form that must be positive. `indefinite` is the reason if it is not.
    pub(super) fn positive(
        &self,
        form: RealIn<'a, K, S>,
        indefinite: Reason,
    ) -> Step<RealIn<'a, K, S>, S> {
        let test = self.finite(form)?.at_most(self.known(Value::ZERO));
        self.end_if(test, End::Stop(indefinite)).map(|()| form)
    }

    fn finite(&self, value: RealIn<'a, K, S>) -> Step<RealIn<'a, K, S>, S> {
        self.end_if(!value.is_finite(), End::Stop(Reason::NotFinite)).map(|()| value)
    }

    /// `z = M⁻¹ r`.
    pub(super) fn precondition(&mut self, r: &S::Vector, z: &mut S::Vector) -> Step<(), S> {
        Ok(self.preconditioner.precondition(self.space, r, z)?)
    }

    /// `y = A x`, and then the real part of `xᴴy`.
    pub(super) fn apply_and_dot(
        &mut self,
        x: &S::Vector,
        y: &mut S::Vector,
    ) -> Step<RealIn<'a, K, S>, S> {
        if K::QUEUED {
            self.a.apply(x, y)?;
            return Ok(self.dot(x, y)?.re());
        }
        let fused = self.a.apply_and_dot(self.space, x, y)?;
        Ok(self.known(fused.re()))
    }

    /// `z = M⁻¹ r`, and then `rᴴz` and `rᴴr` in one reduction.
    pub(super) fn precondition_and_dots(
        &mut self,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Step<[RealIn<'a, K, S>; 2], S> {
        if K::QUEUED {
            self.precondition(r, z)?;
            let [mixed, squares] = self.recurrence.dot_pair(self.space, [[r, z], [r, r]])?;
            return Ok([mixed.re(), squares.re()]);
        }
        let [mixed, squares] = self.preconditioner.precondition_and_dots(self.space, r, z)?;
        Ok([self.known(mixed.re()), self.known(squares.re())])
    }

    pub(super) fn dot(&mut self, x: &S::Vector, y: &S::Vector) -> Step<K::Value, S> {
        Ok(self.recurrence.dot(self.space, x, y)?)
    }

    /// The norm of `v`, which must be finite.
    pub(super) fn norm(&mut self, v: &S::Vector) -> Step<RealIn<'a, K, S>, S> {
        let norm = self.recurrence.norm(self.space, v)?;
        self.finite(norm)
    }

    /// `to = from / divisor`. A zero vector may be divided by its norm, and gives zero.
    pub(super) fn divide(
        &mut self,
        from: &S::Vector,
        divisor: RealIn<'a, K, S>,
        to: &mut S::Vector,
    ) -> Step<(), S> {
        let divisor = divisor.larger(self.known(crate::Real::MIN_POSITIVE));
        self.combine(self.known(Value::ONE) / divisor, from, self.known(Value::ZERO), to)
    }

    /// `to = from / ‖from‖`, and gives that norm.
    pub(super) fn normalise(
        &mut self,
        from: &S::Vector,
        to: &mut S::Vector,
    ) -> Step<RealIn<'a, K, S>, S> {
        let norm = self.norm(from)?;
        self.divide(from, norm, to)?;
        Ok(norm)
    }

    /// `v = alpha u + beta v`.
    pub(super) fn axpby(
        &mut self,
        alpha: K::Value,
        u: &S::Vector,
        beta: K::Value,
        v: &mut S::Vector,
    ) -> Step<(), S> {
        Ok(self.recurrence.axpby(self.space, alpha, u, beta, v)?)
    }

    /// The same, with real coefficients.
    pub(super) fn combine(
        &mut self,
        alpha: RealIn<'a, K, S>,
        u: &S::Vector,
        beta: RealIn<'a, K, S>,
        v: &mut S::Vector,
    ) -> Step<(), S> {
        self.axpby(K::Value::from_real(alpha), u, K::Value::from_real(beta), v)
    }

    /// Adds to `x` a multiple of a direction that was found for the scaled residual.
    pub(super) fn advance(
        &mut self,
        length: RealIn<'a, K, S>,
        direction: &S::Vector,
    ) -> Step<(), S> {
        let length = K::Value::from_real(length * self.known(self.scale));
        let one = K::Value::from_real(self.known(Value::ONE));
        Ok(self.recurrence.axpby(self.space, length, direction, one, self.x)?)
    }

    /// Moves `x` along a direction, and the scaled residual `r` against `A` times that direction.
    pub(super) fn advance_with_residual(
        &mut self,
        length: K::Value,
        [direction, product]: [&S::Vector; 2],
        r: &mut S::Vector,
    ) -> Step<(), S> {
        let scaled = length * K::Value::from_real(self.known(self.scale));
        let updates = [(scaled, direction, &mut *self.x), (-length, product, r)];
        Ok(self.recurrence.axpy_pair(self.space, updates)?)
    }
}

type Test<'a, K, S> = <<K as Recurrence<'a, S>>::Value as Coefficient>::Test;
