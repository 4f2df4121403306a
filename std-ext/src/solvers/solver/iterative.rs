//! What an iterative recipe keeps from one set of values to the next.

use sparsely_core::solvers::{Outcome, Stopping};

use super::choice::Recipe;
use super::host::Host;
use super::krylov::Krylov;
use super::options::{PreconditionerKind, SolverOptions};
use super::plan::Plan;
use crate::analysis::is_scattered;
use crate::analysis::ordering::breadth_first::rcm;
use crate::runtime::allocator::Allocator;
use crate::solvers::amg::Hierarchy;
use crate::solvers::executor::Executor;
use crate::solvers::system::{Signs, System};
use crate::{Error, PermutationVec, Scalar, Settings};

pub(super) struct Iterative<T: Scalar, E: Executor> {
    recipe: Recipe,
    restart: usize,
    /// The system in an order whose products stay in the cache, if its own is not one.
    reordered: Option<(PermutationVec, System<T>)>,
    hierarchy: Option<Hierarchy<T>>,
    krylov: Option<Krylov<T, E>>,
}

impl<T: Scalar, E: Executor> Iterative<T, E> {
    pub(super) fn new(host: &Host<T>, plan: &Plan, options: SolverOptions) -> Result<Self, Error> {
        // An order changes an incomplete factor, so one that is asked for keeps the caller's.
        let may_reorder =
            !matches!(options.preconditioner, PreconditionerKind::Ic0 | PreconditionerKind::Ilu0)
                && host.survey.signs != Signs::Gaps
                && plan.costs.is_some_and(|costs| costs.is_mesh());
        let reordered = may_reorder.then(|| reordered(host)).transpose()?.flatten();
        Ok(Self {
            recipe: plan.choice.recipe,
            restart: options.restart,
            reordered,
            hierarchy: None,
            krylov: None,
        })
    }

    pub(super) fn factor(
        &mut self,
        host: &Host<T>,
        near_null: &[T],
        on: &E,
    ) -> Result<(), E::Error> {
        self.krylov = None;
        if let Some((_, system)) = &mut self.reordered {
            system.set_values(host.system.a.values())?;
        }
        let system = self.reordered.as_ref().map_or(&host.system, |reordered| &reordered.1);
        if self.recipe.preconditioner == PreconditionerKind::Amg && self.hierarchy.is_none() {
            let order = self.reordered.as_ref().map(|reordered| reordered.0.order());
            let near_null = ordered(near_null, order, &host.settings)?;
            self.hierarchy = Some(Hierarchy::new(&system.a, &near_null, &host.settings)?);
        }
        let hierarchy = self.hierarchy.as_mut();
        match Krylov::new(self.recipe, (system, &host.survey), hierarchy, self.restart, on) {
            // An error must name its row in the caller's order.
            Err(_) if self.reordered.is_some() => {
                (self.reordered, self.hierarchy) = (None, None);
                self.factor(host, near_null, on)
            }
            krylov => krylov.map(|krylov| self.krylov = Some(krylov)),
        }
    }

    pub(super) fn solve(
        &mut self,
        b: &[T],
        x: &mut [T],
        stopping: Stopping<'_, T::Real>,
        on: &E,
    ) -> Result<Outcome<T::Real>, E::Error> {
        let (krylov, settings) = (self.krylov.as_mut().expect("it was factored"), on.settings());
        let permutation = self.reordered.as_ref().map(|reordered| &reordered.0);
        let upload =
            |vector| on.upload(&ordered(vector, permutation.map(|p| p.order()), settings)?);
        let (b, mut there) = (upload(b)?, upload(x)?);
        let outcome = krylov.solve(&b, &mut there, x.iter().any(|&x| x != T::ZERO), stopping)?;
        x.copy_from_slice(&ordered(
            &on.download(&there)?,
            permutation.map(|p| p.positions()),
            settings,
        )?);
        Ok(outcome)
    }
}

fn reordered<T: Scalar>(host: &Host<T>) -> Result<Option<(PermutationVec, System<T>)>, Error> {
    if !is_scattered(host.system.a.pattern().indices(), (64 / size_of::<T>()).ilog2()) {
        return Ok(None);
    }
    let order = rcm(&host.system.graph(), &mut Allocator::new(&host.settings))?;
    let system = host.system.reordered(&order, &host.settings)?;
    Ok(Some((order, system)))
}

/// Each of some vectors in this `order`, if there is one.
fn ordered<'a, T: Scalar>(
    vectors: &'a [T],
    order: Option<&[u32]>,
    settings: &Settings,
) -> Result<std::borrow::Cow<'a, [T]>, Error> {
    let Some(order) = order else { return Ok(vectors.into()) };
    let mut moved = settings.room(vectors.len())?;
    for vector in vectors.chunks_exact(order.len()) {
        moved.extend(order.iter().map(|&old| vector[old as usize]));
    }
    Ok(moved.into())
}
