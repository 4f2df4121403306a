//! A triangle, laid out in the order in which it is solved.

use super::groups::{Group, Groups};
use super::order::{Order, Task};
use crate::descriptor::{DiagType, Operation};
use crate::internal::Term;
use crate::ops::allot::Allot;
use crate::ops::listing::{Listing, Slot};
use crate::ops::locality::is_scattered;
use crate::{Error, Pattern, SolveOptions};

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
    pub(super) schedule: Schedule,
    pub(super) slots: Vec<Slot>,
    /// The row and the slot of each entry on the diagonal.
    pub(super) diagonal: Vec<(u32, Slot)>,
}

impl Analysis {
    pub(super) fn new(
        pattern: &impl Pattern,
        options: SolveOptions,
        allot: &mut Allot<'_>,
    ) -> Result<Self, Error> {
        let operator = options.diag_type(DiagType::NonUnit).operator();
        if !Slot::covers(pattern) {
            return Err(Error::IndexOverflow);
        }
        let strict = |term: Term| (term.row != term.col).then(|| Slot::new(term.slot, false));
        let strict = Listing::new(operator, pattern, Slot::ONE, strict, allot)?;
        let mut diagonal = allot.room(strict.shape.0)?;
        pattern.positions().filter(|at| at.row == at.col).for_each(|at| {
            diagonal.push((at.row as u32, Slot::new(at.value, false)));
        });
        let (schedule, slots) = arrange(strict, options.is_forward(), allot)?;
        Ok(Self { schedule, slots, diagonal })
    }

    /// Whether the analysis for `old` is also the one for `new`.
    pub(super) fn carries_over(old: SolveOptions, new: SolveOptions) -> bool {
        let key = |of: SolveOptions| (of.get_fill_mode(), of.get_operation() == Operation::None);
        key(old) == key(new)
    }
}

fn arrange(
    mut a: Listing<Slot>,
    forward: bool,
    allot: &mut Allot<'_>,
) -> Result<(Schedule, Vec<Slot>), Error> {
    a.sort_rows();
    let grouped = Groups::find(&a, forward, allot)?;
    let Order { rows: mut steps, tasks, parallel } = match &grouped {
        Some(grouped) => Order::new(&grouped.needs, forward, allot)?,
        None => Order::new(&a, forward, allot)?,
    };
    let shared = grouped.as_ref().map_or(&a.cols, |grouped| &grouped.needs.cols).len();
    let (mut cols, mut slots) = (allot.room(shared)?, allot.room(a.cols.len())?);
    let lay_out = |task: Task| {
        let (first_col, first_item, mut runs) = (cols.len(), slots.len(), Vec::<Run>::new());
        for step in &mut steps[task.steps.clone()] {
            let alone = Group { first: *step, height: 1 };
            let group = grouped.as_ref().map_or(alone, |grouped| grouped.groups[*step as usize]);
            group.lay_out(&a, forward, &mut cols, &mut slots);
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
    Ok((Schedule { size: a.shape.0, forward, steps, cols, tasks, parallel, scattered }, slots))
}
