//! Triangular solves with a copy of the values.

use super::dense::DenseBuffer;
use super::pattern::{Sources, Target};
use super::solve::SolvePlan;
use super::view::{Input, View};
use crate::Error;
use crate::analysis::validated;
use crate::compile::Program;
use crate::host::descriptor::Operation;
use crate::host::{Array, Matrix, Scalar, SolveOptions, SparsePattern, Storage};
use crate::runtime::{Buffer, Device, Function};

/// A [`SolvePlan`] that owns a copy of the values, in the order in which its kernel reads them.
///
/// It finds a zero pivot when it takes the values, so a run has nothing to check.
#[derive(Debug)]
pub struct PackedSolvePlan<T> {
    plan: SolvePlan<T>,
    pack: Function,
    values: Buffer<T>,
    pivots: Buffer<T>,
}

impl<T: Scalar> PackedSolvePlan<T> {
    /// Analyses and uploads a triangle of `a`.
    ///
    /// # Errors
    /// As [`SolvePlan::new`], or there is a zero pivot.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolveOptions>,
        device: &Device,
    ) -> Result<Self, Error> {
        let pattern = validated(a.pattern())?;
        Self::pack(SolvePlan::analyse(&pattern, options.into().for_matrix(a)?, device)?, a.values())
    }

    fn pack(plan: SolvePlan<T>, values: &[T]) -> Result<Self, Error> {
        let (device, analysis) = (&plan.device, &plan.analysis);
        let pack = Target::new(device, T::DATA_TYPE, analysis.widths)
            .function(Program::Elementwise, c"pack")?;
        let given = Buffer::from_slice(values, device)?;
        let values = Buffer::allocate(analysis.strict.0.cols.len(), device)?;
        let pivots = Buffer::allocate(plan.pivots.len(), device)?;
        let mut packed = Self { plan, pack, values, pivots };
        packed.set_values(&given).map(|()| packed)
    }

    /// Takes new values for the same pattern, without analysing it again. It waits for the stream.
    ///
    /// # Errors
    /// `values` has the wrong length, is another device's or has a zero pivot, and the plan is
    /// unchanged; or the driver fails.
    pub fn set_values(&mut self, values: &Buffer<T>) -> Result<(), Error> {
        let SolvePlan { device, options, analysis, .. } = &self.plan;
        Array::Values.check_length(analysis.slots, values.len())?;
        let values = values.input_on(device)?;
        // SAFETY: there is a value for each slot.
        unsafe { self.plan.find_pivots(values)? };
        self.plan.check()?;
        self.pivots.copy_from(&self.plan.pivots)?;
        let a = analysis.strict.1.of(values, options.get_operation());
        // SAFETY: the copy has a place for each source, and the sources name only slots.
        unsafe { self.pack.launch(self.values.len(), &[&a, &self.values]) }
    }

    /// Queues the solution of `op(A) y = alpha x`. It neither allocates nor waits.
    ///
    /// # Errors
    /// A vector has the wrong length or is another device's, and `y` is untouched; or the driver
    /// fails.
    pub fn spsv(&mut self, alpha: T, x: &Buffer<T>, y: &mut Buffer<T>) -> Result<(), Error> {
        let (b, c) = self.plan.vectors(x, y)?;
        // SAFETY: `vectors` has checked the lengths.
        unsafe { self.solve(alpha, b, c) }.map(|()| y.set_solved_by(None))
    }

    /// Queues the solution of `op(A) C = alpha op(B)`, as [`spsv`](Self::spsv) does for a vector.
    ///
    /// # Errors
    /// As [`spsv`](Self::spsv), or the shapes do not agree.
    pub fn spsm(
        &mut self,
        alpha: T,
        operation_b: Operation,
        b: &DenseBuffer<T>,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        let (known, unknown) = self.plan.matrices(operation_b, b, c)?;
        // SAFETY: `matrices` has checked the shapes.
        unsafe { self.solve(alpha, known, unknown) }.map(|()| c.set_solved_by(None))
    }

    /// # Safety
    /// As for `b` and `c` in [`SolvePlan::substitute`].
    unsafe fn solve(&self, alpha: T, b: Input<'_, T>, c: View<'_, T>) -> Result<(), Error> {
        let in_order = Sources::default();
        let a = in_order.of(self.values.input_on(&self.plan.device)?, Operation::None);
        self.plan.status.start()?;
        // SAFETY: the copies have a value for each entry and each pivot, in the plan's order.
        unsafe { self.plan.substitute(alpha, a, &self.pivots, b, c) }
    }
}
