//! Batches of banded systems, shared between threads.

use std::ops::Range;
use std::sync::Mutex;

use super::tridiagonal::{MOST_SYSTEMS, Systems};
use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use crate::internal::{Method, solve_system};
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::lock;
use crate::runtime::shared::Shared;
use crate::runtime::tasks::{TASK_SIZE, for_each_with, workers};
use crate::runtime::vector::Vectors;
use crate::{Error, Interleaved, Scalar, Settings};

/// [`gtsv_interleaved`](crate::gtsv_interleaved) on several threads, with its workspace. The
/// algorithms `thomas` and `LU` also work on many systems at once in vector registers.
#[derive(Debug)]
pub struct GtsvPlan<T> {
    batch: Batch<T>,
    method: Method,
}

impl<T: Scalar> GtsvPlan<T> {
    /// A plan for batches with this `layout`.
    ///
    /// # Errors
    /// The workspace passes the memory budget.
    pub fn new(
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let method = Method::from(algorithm);
        let together =
            if method == Method::Rotating { 1 } else { layout.count().min(MOST_SYSTEMS) };
        let batch = Batch::new(layout, layout.gtsv_workspace().saturating_mul(together), settings)?;
        Ok(Self { batch, method })
    }

    /// Solves the batch. `x` holds the right-hand sides, and gets the solutions.
    ///
    /// # Errors
    /// As [`gtsv_interleaved`](crate::gtsv_interleaved).
    pub fn run(&mut self, diagonals: [&[T]; 3], x: &mut [T]) -> Result<(), Error> {
        if self.method == Method::Rotating {
            return self.batch.rotate::<1, 4>(&diagonals, x);
        }
        let (layout, vectors) = (self.batch.layout, Vectors::of(&self.batch.settings));
        let pivoting = self.method == Method::Pivoting;
        self.batch.share_out(&diagonals, x, |systems, x, workspace| {
            let starts = systems.clone().step_by(MOST_SYSTEMS);
            let groups = starts.map(|first| first..systems.end.min(first + MOST_SYSTEMS));
            let outcomes = groups.map(|systems| {
                let together = Systems { layout, systems, diagonals, x, pivoting, vectors };
                // SAFETY: `share_out` gave these systems to this thread alone.
                unsafe { together.solve(workspace) }
            });
            outcomes.flatten().min()
        })
    }
}

/// [`gpsv_interleaved`](crate::gpsv_interleaved) on several threads, with its workspace.
#[derive(Debug)]
pub struct GpsvPlan<T>(Batch<T>);

impl<T: Scalar> GpsvPlan<T> {
    /// A plan for batches with this `layout`.
    ///
    /// # Errors
    /// The workspace passes the memory budget.
    pub fn new(
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
        settings: &Settings,
    ) -> Result<Self, Error> {
        debug_assert_eq!(Method::from(algorithm), Method::Rotating);
        Batch::new(layout, layout.gpsv_workspace(), settings).map(Self)
    }

    /// Solves the batch. `x` holds the right-hand sides, and gets the solutions.
    ///
    /// # Errors
    /// As [`gpsv_interleaved`](crate::gpsv_interleaved).
    pub fn run(&mut self, diagonals: [&[T]; 5], x: &mut [T]) -> Result<(), Error> {
        self.0.rotate::<2, 6>(&diagonals, x)
    }
}

#[derive(Debug)]
struct Batch<T> {
    layout: Interleaved,
    /// The number of systems in a task.
    share: usize,
    workspaces: Vec<Vec<T>>,
    settings: Settings,
}

impl<T: Scalar> Batch<T> {
    fn new(layout: Interleaved, workspace: usize, settings: &Settings) -> Result<Self, Error> {
        let share = (TASK_SIZE / 4).div_ceil(layout.rows().max(1)).next_multiple_of(MOST_SYSTEMS);
        let (workers, allocator) = (
            workers(&settings.pool, layout.count().div_ceil(share)),
            &mut Allocator::new(settings),
        );
        let workers = allocator.threads_that_fit(workers, bytes_of::<T>(workspace as u64), 0);
        let workspaces =
            (0..workers).map(|_| allocator.zeros(workspace)).collect::<Result<_, _>>()?;
        Ok(Self { layout, share, workspaces, settings: settings.clone() })
    }

    /// Calls `solve` on disjoint ranges of systems. It returns its first singular system and row.
    fn share_out(
        &mut self,
        diagonals: &[&[T]],
        x: &mut [T],
        solve: impl Fn(Range<usize>, Shared<'_, T>, &mut [T]) -> Option<(usize, usize)> + Sync,
    ) -> Result<(), Error> {
        let Self { layout, share, ref mut workspaces, ref settings } = *self;
        diagonals
            .iter()
            .try_for_each(|diagonal| layout.check_arrays(&[diagonal.len()], usize::MAX))?;
        layout.check_arrays(&[], x.len())?;
        let (x, first_singular) = (Shared::new(x), Mutex::new(None));
        let count = layout.count().min(layout.slots());
        let shares = (0..count).step_by(share).map(|first| first..count.min(first + share));
        for_each_with(&settings.pool, workspaces, shares, |workspace, systems| {
            if let Some(singular) = solve(systems, x, workspace) {
                let mut first = lock(&first_singular);
                *first = Some(singular.min(first.unwrap_or(singular)));
            }
        });
        lock(&first_singular).map_or(Ok(()), |(system, row)| Err(Error::Singular { system, row }))
    }

    /// Solves one system at a time by QR.
    fn rotate<const HALF: usize, const WIDTH: usize>(
        &mut self,
        diagonals: &[&[T]],
        x: &mut [T],
    ) -> Result<(), Error> {
        let layout = self.layout;
        self.share_out(diagonals, x, |systems, x, workspace| {
            let (equations, _) = workspace.as_chunks_mut::<WIDTH>();
            let singular = systems.filter_map(|system| {
                // SAFETY: only slots of `system` are asked for, which `share_out` gave to this thread.
                let element = |slot| unsafe { x.element(slot) };
                let (method, known) = (Method::Rotating, |slot| *element(slot));
                if let Err(row) = solve_system::<T, HALF, WIDTH>(
                    method, layout, system, diagonals, &known, equations,
                ) {
                    return Some((system, row));
                }
                for (row, equation) in equations.iter().enumerate() {
                    *element(layout.slot(row, system)) = equation[WIDTH - 1];
                }
                None
            });
            singular.min()
        })
    }
}
