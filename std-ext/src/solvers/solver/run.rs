//! Carries out a plan: sets each recipe up, solves with it, and moves on when it fails.

use std::ops::ControlFlow;

use sparsely_core::solvers::{Outcome, Progress, Reason, Stopping};

use super::costs::History;
use super::host::Host;
use super::iterative::Iterative;
use super::options::{Method, SolverOptions};
use super::plan::Plan;
use crate::analysis::Walk;
use crate::solvers::direct::Direct;
use crate::solvers::executor::Executor;
use crate::solvers::system::System;
use crate::{Array, Error, Real, Scalar};

pub(super) struct State<T: Scalar, E: Executor> {
    on: E,
    options: SolverOptions,
    pub(super) host: Host<T>,
    pub(super) plan: Plan,
    near_null: Vec<T>,
    /// The plan's recipe, once it is analysed.
    stage: Option<Stage<T, E>>,
    is_factored: bool,
    /// The plan was made for other values. It is kept until it fails.
    is_stale: bool,
    /// Why the last values were refused.
    refusal: Option<Error>,
}

enum Stage<T: Scalar, E: Executor> {
    Direct(Direct<T>),
    Iterative(Iterative<T, E>),
}

impl<T: Scalar, E: Executor> State<T, E> {
    pub(super) fn new(
        pattern: &dyn Walk,
        values: &[T],
        options: SolverOptions,
        on: &E,
    ) -> Result<Self, E::Error> {
        let system = System::new(pattern, values, options.operation, on.settings())?;
        let mut host = Host::new(system, on.settings())?;
        let (plan, on, near_null) = (host.plan(options)?, on.clone(), Vec::new());
        let mut state = Self {
            on,
            options,
            host,
            plan,
            near_null,
            stage: None,
            is_factored: false,
            is_stale: false,
            refusal: None,
        };
        state.persist(|state| Ok(state.analyse()?)).map(|()| state)
    }

    pub(super) fn set_near_null(&mut self, vectors: &[T]) -> Result<(), E::Error> {
        let whole = vectors.len().checked_next_multiple_of(self.host.survey.shape.1);
        Array::X.check_length(whole.unwrap_or(0), vectors.len())?;
        self.near_null = self.host.settings.room(vectors.len())?;
        self.near_null.extend_from_slice(vectors);
        if let Some(Stage::Iterative(_)) = self.stage {
            (self.stage, self.is_factored) = (None, false);
        }
        Ok(())
    }

    pub(super) fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        (self.is_factored, self.is_stale) = (false, true);
        self.refusal = self.host.set_values(values).err();
        self.refusal.map_or(Ok(()), Err)
    }

    /// Makes sure that some recipe is ready to solve.
    pub(super) fn prepare(&mut self) -> Result<(), E::Error> {
        self.refusal.map_or(Ok(()), Err)?;
        if self.is_factored { Ok(()) } else { self.persist(Self::factor) }
    }

    /// Repeats `step` with each recipe until it succeeds.
    fn persist(&mut self, step: fn(&mut Self) -> Result<(), E::Error>) -> Result<(), E::Error> {
        loop {
            match step(self) {
                Err(error) if self.fall_back(error.to_string(), None)? => {}
                result => return result,
            }
        }
    }

    fn analyse(&mut self) -> Result<(), Error> {
        let Self { host, plan, options, stage, .. } = self;
        if stage.is_none() {
            *stage = Some(match plan.choice.recipe.method {
                method if method.factors() => Stage::Direct(host.direct(method)?),
                _ => Stage::Iterative(Iterative::new(host, plan, *options)?),
            });
        }
        Ok(())
    }

    fn factor(&mut self) -> Result<(), E::Error> {
        self.analyse()?;
        let Self { host, plan: Plan { choice, .. }, .. } = self;
        match &mut self.stage {
            Some(Stage::Direct(direct)) => {
                direct.factor(
                    &host.system,
                    choice.recipe.method == Method::Cholesky,
                    &host.settings,
                )?;
                choice.dependent_column = direct.dependent();
            }
            Some(Stage::Iterative(iterative)) => {
                iterative.factor(host, &self.near_null, &self.on)?;
            }
            None => {}
        }
        self.is_factored = true;
        Ok(())
    }

    /// Whether there is something else to try. Values of a new kind get a new plan.
    fn fall_back(&mut self, cause: String, reason: Option<Reason>) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_stale) && self.host.has_changed_kind()? {
            (self.stage, self.is_factored) = (None, false);
            self.plan =
                self.host.plan(self.options).inspect_err(|&error| self.refusal = Some(error))?;
            return Ok(true);
        }
        let is_new = self.plan.fall_back(cause, reason);
        if is_new {
            (self.stage, self.is_factored) = (None, false);
        }
        Ok(is_new)
    }

    /// Solves for `count` columns, until one fails with every recipe.
    pub(super) fn solve(
        &mut self,
        b: &[T],
        x: &mut [T],
        count: usize,
        mut stopping: Stopping<'_, T::Real>,
    ) -> Result<Vec<Outcome<T::Real>>, E::Error> {
        let ((rows, cols), mut outcomes) = (self.host.survey.shape, Vec::new());
        let guesses = self.host.settings.upload(x)?;
        loop {
            self.prepare()?;
            let done = outcomes.len();
            let mut b = self.host.settings.upload(&b[done * rows..])?;
            b.iter_mut().filter(|_| self.host.is_negated).for_each(|value| *value = -*value);
            let gave_up =
                self.attempt(&b, &mut x[done * cols..], count, &mut stopping, &mut outcomes)?;
            let Some(&failure) = outcomes.last().filter(|outcome| !outcome.converged()) else {
                return Ok(outcomes);
            };
            let cause = match failure.reason {
                Reason::Cancelled if gave_up => {
                    format!("it was too slow after {} iterations", failure.iterations)
                }
                Reason::Cancelled => return Ok(outcomes),
                _ if !b.iter().all(|value| value.is_finite()) => return Ok(outcomes),
                reason => reason.to_string(),
            };
            if !self.fall_back(cause, Some(failure.reason))? {
                return Ok(outcomes);
            }
            outcomes.pop();
            x[outcomes.len() * cols..].copy_from_slice(&guesses[outcomes.len() * cols..]);
        }
    }

    /// Adds to `outcomes` until there are `count`, or one is a failure. It says whether that one was
    /// cancelled for being too slow.
    fn attempt(
        &mut self,
        b: &[T],
        x: &mut [T],
        count: usize,
        stopping: &mut Stopping<'_, T::Real>,
        outcomes: &mut Vec<Outcome<T::Real>>,
    ) -> Result<bool, E::Error> {
        let (Self { host, plan, stage, on, .. }, mut gave_up) = (self, false);
        let (rows, cols) = host.survey.shape;
        match stage {
            Some(Stage::Direct(direct)) => host.solve(direct, b, x, count, stopping, outcomes)?,
            Some(Stage::Iterative(iterative)) => {
                for column in 0..count - outcomes.len() {
                    let (mut history, limits) = (History::default(), stopping.without_callback());
                    let mut watch = |progress: Progress<T::Real>| {
                        stopping.notify(progress)?;
                        history.push((progress.residual / progress.tolerance).to_f64());
                        gave_up = plan.has_fallback() && plan.is_too_slow(&history, host);
                        if gave_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                    };
                    let (b, x) = (&b[column * rows..][..rows], &mut x[column * cols..][..cols]);
                    outcomes.push(iterative.solve(b, x, limits.callback(&mut watch), on)?);
                    if outcomes.last().is_some_and(|outcome| !outcome.converged()) {
                        break;
                    }
                }
            }
            None => {}
        }
        Ok(gave_up)
    }
}
