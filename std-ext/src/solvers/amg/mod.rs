//! Algebraic multigrid by smoothed aggregation.

mod aggregate;
mod coarsen;
mod cycle;
mod hierarchy;
mod level;
mod nodes;

use std::fmt;

pub(crate) use cycle::Cycle;
pub(crate) use hierarchy::Hierarchy;
use sparsely_core::solvers::{Preconditioner, VectorSpace};

use super::executor::Executor;
use super::system::{Survey, System};
use crate::analysis::Walk;
use crate::{Matrix, Scalar, Settings, SparsePattern, Storage};

/// One V-cycle of smoothed-aggregation multigrid, as a [`Preconditioner`] on any executor.
///
/// It suits the matrices of meshes, whether definite or mildly unsymmetric: the iterations then
/// hardly grow with the size. The host builds the levels, and finds how many unknowns a node has.
///
/// ```
/// use sparsely_std::solvers::{Amg, Stopping, cg};
/// use sparsely_std::{Settings, SparseMatrix, VectorPlan};
///
/// let rod = (0..5000usize).flat_map(|i| [(i, i, 2.0), (i, i + 1, -1.0), (i + 1, i, -1.0)]);
/// let a = SparseMatrix::from_triplets((5000, 5000), rod.filter(|at| at.0.max(at.1) < 5000))?;
/// let (on, b, mut x) = (Settings::new(), vec![1.0; 5000], vec![0.0; 5000]);
/// let (amg, mut work) = (Amg::new(&a, &[], &on)?, [x.clone(), x.clone(), x.clone()]);
/// let outcome = cg(&mut VectorPlan::new(&on)?, &a, amg, &b, &mut x, &mut work, Stopping::new())?;
/// assert!(outcome.converged() && outcome.iterations < 30);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
pub struct Amg<T: Scalar, E: Executor = Settings> {
    on: E,
    system: System<T>,
    hierarchy: Hierarchy<T>,
    cycle: Cycle<T, E>,
}

impl<T: Scalar, E: Executor> Amg<T, E> {
    /// Builds the levels for `a`, which may have any format.
    ///
    /// `near_null` holds vectors, one after the other, that `a` takes nearly to zero, such as the six
    /// rigid motions of a solid. If it is empty, there is a constant one for each unknown of a node.
    ///
    /// # Errors
    /// `a` is not square, has 2³¹ entries or one that is [not finite](crate::Error::NotFinite);
    /// `near_null` ends within a vector; or the levels pass the memory budget.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        near_null: &[T],
        on: &E,
    ) -> Result<Self, E::Error> {
        Self::build(&a.pattern().as_any(), a.values(), near_null, on)
    }

    fn build(pattern: &dyn Walk, values: &[T], near_null: &[T], on: &E) -> Result<Self, E::Error> {
        let system = System::square(pattern, values, on.settings())?;
        let mut hierarchy = Hierarchy::new(&system.a, near_null, on.settings())?;
        let cycle = cycle(&mut hierarchy, &system, on)?;
        Ok(Self { on: on.clone(), system, hierarchy, cycle })
    }

    /// Takes new values for the same pattern, and keeps the aggregates.
    ///
    /// # Errors
    /// `values` has the wrong length, or as [`new`](Self::new). The cycle is then unchanged.
    pub fn set_values(&mut self, values: &[T]) -> Result<(), E::Error> {
        self.system.set_values(values)?;
        self.cycle = cycle(&mut self.hierarchy, &self.system, &self.on)?;
        Ok(())
    }

    /// For each level from the finest, its unknowns and the entries that the cycle holds for it.
    pub fn levels(&self) -> &[(usize, usize)] {
        &self.cycle.sizes
    }
}

fn cycle<T: Scalar, E: Executor>(
    hierarchy: &mut Hierarchy<T>,
    system: &System<T>,
    on: &E,
) -> Result<Cycle<T, E>, E::Error> {
    Cycle::new(hierarchy, &system.a, Survey::of(system, on.settings())?.is_hermitian(), on)
}

impl<T: Scalar, E: Executor, S> Preconditioner<S> for Amg<T, E>
where
    S: VectorSpace<Vector = E::Vector<T>, Error = E::Error>,
{
    fn precondition(
        &mut self,
        _: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<(), S::Error> {
        self.cycle.run(r, z)
    }
}

impl<T: Scalar, E: Executor> fmt::Debug for Amg<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Amg").field("levels", &self.levels()).finish_non_exhaustive()
    }
}
