//! The matrix, and all that the host works out from it, whatever the executor.

use sparsely_core::solvers::{LinearOperator, Outcome, Preconditioner, Slices, Stopping, refine};

use super::costs::Factor;
use super::options::{Method, SolverOptions};
use super::plan::{Analyse, Plan};
use crate::analysis::ordering::breadth_first::{Extent, extent};
use crate::descriptor::Operation;
use crate::runtime::allocator::Allocator;
use crate::solvers::direct::{Direct, Ordered};
use crate::solvers::system::{Signs, Survey, System};
use crate::{Error, Scalar, Settings};

#[derive(Debug)]
pub(super) struct Host<T> {
    pub(super) settings: Settings,
    pub(super) system: System<T>,
    pub(super) survey: Survey,
    /// The system holds `−A`, whose diagonal is positive.
    pub(super) is_negated: bool,
    ordered: Option<Ordered>,
}

impl<T: Scalar> Host<T> {
    pub(super) fn new(system: System<T>, settings: &Settings) -> Result<Self, Error> {
        let survey = Survey::of(&system, settings)?;
        Ok(Self { settings: settings.clone(), system, survey, is_negated: false, ordered: None })
    }

    /// Plans for the values as they were last surveyed.
    pub(super) fn plan(&mut self, options: SolverOptions) -> Result<Plan, Error> {
        let is_free = options.method == Method::Auto;
        if is_free && self.survey.signs == Signs::Negative && self.survey.triangle.is_none() {
            self.negate();
            (self.is_negated, self.survey.signs) = (!self.is_negated, Signs::Positive);
        }
        if self.survey.is_hermitian() && !self.survey.is_mirrored {
            self.system.mirror_pattern(&self.settings)?;
            self.survey.is_mirrored = true;
        }
        self.ordered = None;
        Plan::new(options, &{ self.survey }, self)
    }

    /// Surveys new values, and says whether they are of another kind than the last ones.
    pub(super) fn has_changed_kind(&mut self) -> Result<bool, Error> {
        let old = std::mem::replace(&mut self.survey, Survey::of(&self.system, &self.settings)?);
        let kind = |survey: Survey| (survey.triangle, survey.is_hermitian(), survey.signs);
        Ok(kind(old) != kind(self.survey))
    }

    pub(super) fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        self.system.set_values(values)?;
        if self.is_negated {
            self.negate();
        }
        Ok(())
    }

    fn negate(&mut self) {
        self.system.a.values_mut().iter_mut().for_each(|value| *value = -*value);
    }

    fn ordered(&mut self, method: Method) -> Result<(&System<T>, &Ordered), Error> {
        let pivots = method == Method::Lu;
        let ordered = match self.ordered.take().filter(|ordered| ordered.pivots() == pivots) {
            Some(ordered) => ordered,
            None => Ordered::new(&self.system, pivots, &self.survey, &self.settings)?,
        };
        Ok((&self.system, self.ordered.insert(ordered)))
    }

    pub(super) fn direct(&mut self, method: Method) -> Result<Direct<T>, Error> {
        let settings = self.settings.clone();
        self.ordered(method).and_then(|(system, ordered)| Direct::new(system, ordered, &settings))
    }

    /// Solves by factors and refinement, until there are `count` outcomes or one is a failure.
    pub(super) fn solve(
        &self,
        direct: &Direct<T>,
        b: &[T],
        x: &mut [T],
        count: usize,
        stopping: &mut Stopping<'_, T::Real>,
        outcomes: &mut Vec<Outcome<T::Real>>,
    ) -> Result<(), Error> {
        let (len, settings) = (self.system.a.nrows(), &self.settings);
        // Without a guess the first solves need no residual, and can share their passes.
        let is_fresh = x.iter().all(|&value| value == T::ZERO);
        if is_fresh {
            x.copy_from_slice(b);
            direct.solve(x, len, settings)?;
        }
        let mut work = [settings.zeros(len)?, settings.zeros(len)?];
        for column in 0..count - outcomes.len() {
            let (b, x) = (&b[column * len..][..len], &mut x[column * len..][..len]);
            let is_solved = is_fresh && b.iter().any(|&value| value != T::ZERO);
            let factors = Factors { direct, settings };
            let (limits, mut notify) =
                (stopping.without_callback(), |progress| stopping.notify(progress));
            let mut outcome = refine(
                &mut Slices::new(),
                self,
                factors,
                b,
                x,
                &mut work,
                limits.callback(&mut notify),
            )?;
            outcome.iterations += usize::from(is_solved);
            outcomes.push(outcome);
            if !outcome.converged() {
                break;
            }
        }
        Ok(())
    }
}

impl<T: Scalar> Analyse for Host<T> {
    fn extent(&mut self) -> Result<Extent, Error> {
        extent(&self.system.graph(), &mut Allocator::new(&self.settings))
    }

    fn factor(&mut self, method: Method) -> Factor {
        let (settings, sides) =
            (self.settings.clone(), if method == Method::Lu { 2.0 } else { 1.0 });
        match self.ordered(method) {
            Ok((_, ordered)) => Factor {
                entries: sides * ordered.tree.entries() as f64,
                flops: sides * ordered.tree.flops(),
                fits: settings.check_memory(ordered.memory::<T>()).is_ok(),
            },
            Err(_) => Factor { entries: 0.0, flops: 0.0, fits: false },
        }
    }
}

/// Refinement takes too few products to pay for a plan.
impl<T: Scalar> LinearOperator for &Host<T> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        self.system.a.shape()
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        self.settings.spmv(Operation::None, T::ONE, &self.system.a.as_any(), x, T::ZERO, y)
    }
}

struct Factors<'a, T> {
    direct: &'a Direct<T>,
    settings: &'a Settings,
}

impl<T: Scalar> Preconditioner<Slices<T>> for Factors<'_, T> {
    fn precondition(&mut self, _: &mut Slices<T>, r: &[T], z: &mut [T]) -> Result<(), Error> {
        z.copy_from_slice(r);
        self.direct.solve(z, r.len(), self.settings)
    }
}
