//! The segmented sum over entries that are grouped by row.

use super::pattern::{Coo, Target, Values};
use super::view::{Product, Scale};
use crate::Error;
use crate::compile::{Program, STEPS};
use crate::host::Scalar;
use crate::runtime::{Argument, Buffer, Function, ScalarArgument};

/// How the sums of a row that spans several runs are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Join {
    /// In a second pass, for at most this many columns at a time.
    SecondPass(usize),
    Atomic,
}

#[derive(Debug)]
pub(super) struct Segmented<T> {
    entries: Coo,
    runs: usize,
    warp: usize,
    atomic: bool,
    carries: Buffer<T>,
    scale: Scale,
    sum: Function,
    join: Function,
}

impl<T: Scalar> Segmented<T> {
    pub(super) fn new(target: &Target<'_>, entries: Coo, join: Join) -> Result<Self, Error> {
        let warp = target.device.warp();
        let runs = entries.cols.len().div_ceil(STEPS * warp);
        let carries = if let Join::SecondPass(columns) = join { runs * columns } else { 0 };
        Ok(Self {
            entries,
            runs,
            warp,
            atomic: join == Join::Atomic,
            carries: Buffer::allocate(carries, target.device)?,
            scale: Scale::new(target)?,
            sum: target.function(Program::Segmented, c"sum_runs")?,
            join: target.function(Program::Segmented, c"join_runs")?,
        })
    }

    /// # Safety
    /// `a` has a value for each entry, and `band` fits the plan and is no wider than its [`Join`].
    pub(super) unsafe fn run(&self, a: Values<'_, T>, band: Product<'_, T>) -> Result<(), Error> {
        let (Coo { rows, cols }, carries) = (&self.entries, &self.carries);
        let (alpha, width) = (ScalarArgument(band.alpha), band.width());
        let arguments: &[&dyn Argument] =
            &[rows, cols, &a, &band.b, &width, &alpha, &band.c, &self.atomic, carries];
        let open = if self.atomic { 0 } else { self.runs.saturating_sub(1) };
        // SAFETY: the caller vouches for the operands, and there is a carry for each run and column.
        unsafe {
            self.scale.run(band.beta, band.c)?;
            self.sum.launch(self.runs * width * self.warp, arguments)?;
            self.join.launch(open * width * self.warp, &[rows, carries, &width, &alpha, &band.c])
        }
    }
}
