//! A triangle, laid out in the order in which it is solved.

use super::groups::{Group, Groups};
use super::order::{Order, Task};
use crate::analysis::{RowList, Source, Walk, is_scattered};
use crate::descriptor::{DiagType, Operation};
use crate::runtime::allocator::Allocator;
use crate::{Error, SolveOptions};

/// The pattern of a strict triangle, as steps that each solve a [`Group`] of rows.
#[derive(Debug)]
pub(super) struct Schedule {
    pub(super) size: usize,
    pub(super) forward: bool,
    /// The first row of each step.
    pub(super) steps: Vec<u32>,
    /// The columns of each step in turn.
    pub(super) cols: Vec<u32>,
    pub(super) tasks: Vec<(Task, Runs)>,
    pub(super) parallel: bool,
    /// Whether the unknowns that a row needs will seldom be in the cache.
    pub(super) scattered: bool,
}

/// Where the columns and the values of a task start, and its steps as runs.
#[derive(Debug)]
pub(super) struct Runs {
    pub(super) first_col: usize,
    pub(super) first_item: usize,
    pub(super) runs: Vec<Run>,
}

/// `count` steps that each solve `height` rows from `len` columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) count: u32,
    pub(super) height: u32,
    pub(super) len: u32,
}

/// A [`Schedule`] and where its values come from. It serves either diagonal type, and with a
/// transpose either operation.
#[derive(Debug)]
pub(super) struct Analysis {
    pub(super) slots: usize,
    pub(super) fingerprint: u64,
    pub(super) schedule: Schedule,
    pub(super) sources: Vec<u32>,
    /// The row and the source of each entry on the diagonal.
    pub(super) diagonal: Vec<(u32, u32)>,
}

impl Analysis {
    pub(super) fn new(
        pattern: &dyn Walk,
        options: SolveOptions,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        // A conjugation is left to each run, so that the analysis serves both kinds of transpose.
        let operator = options.diag_type(DiagType::NonUnit).operator().for_type::<f64>();
        let strict = RowList::off_diagonal(pattern, operator, allocator)?;
        let mut diagonal = allocator.with_capacity(strict.shape.0)?;
        pattern.walk(0..pattern.slots(), &mut |entries| {
            let stored = entries.iter().filter(|at| at.row == at.col);
            diagonal.extend(stored.map(|at| (at.row as u32, u32::of_slot(at.value, false))));
        });
        let (schedule, sources) = arrange(strict, options.is_forward(), allocator)?;
        let (slots, fingerprint) = (pattern.slots(), pattern.fingerprint());
        Ok(Self { slots, fingerprint, schedule, sources, diagonal })
    }

    /// Whether the analysis for `old` is also the one for `new`.
    pub(super) fn carries_over(old: SolveOptions, new: SolveOptions) -> bool {
        let key = |of: SolveOptions| (of.get_fill_mode(), of.get_operation() == Operation::None);
        key(old) == key(new)
    }
}

fn arrange(
    mut a: RowList,
    forward: bool,
    allocator: &mut Allocator,
) -> Result<(Schedule, Vec<u32>), Error> {
    a.sort_rows(allocator)?;
    let grouped = Groups::find(&a, forward, allocator)?;
    let Order { rows: mut steps, tasks, parallel } = match &grouped {
        Some(grouped) => Order::new(&grouped.needs, forward, allocator)?,
        None => Order::new(&a, forward, allocator)?,
    };
    let shared = grouped.as_ref().map_or(&a.cols, |grouped| &grouped.needs.cols).len();
    let (mut cols, mut sources) =
        (allocator.with_capacity(shared)?, allocator.with_capacity(a.cols.len())?);
    let lay_out = |task: Task| {
        let (first_col, first_item, mut runs) = (cols.len(), sources.len(), Vec::<Run>::new());
        for step in &mut steps[task.steps.clone()] {
            let alone = Group { first: *step, height: 1 };
            let group = grouped.as_ref().map_or(alone, |grouped| grouped.groups[*step as usize]);
            group.lay_out(&a, forward, &mut cols, &mut sources);
            let (height, len) = (group.height, a.cols_of(group.first as usize).len() as u32);
            match runs.last_mut() {
                Some(run) if (run.height, run.len) == (height, len) => run.count += 1,
                _ => runs.push(Run { count: 1, height, len }),
            }
            *step = group.first;
        }
        (task, Runs { first_col, first_item, runs })
    };
    let tasks = tasks.into_iter().map(lay_out).collect();
    let scattered = is_scattered(&cols, 3);
    Ok((Schedule { size: a.shape.0, forward, steps, cols, tasks, parallel, scattered }, sources))
}
