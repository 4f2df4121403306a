//! Triangular solves, for one right-hand side and for several.

use std::sync::Arc;

use super::dense::DenseBuffer;
use super::pattern::{Csr, Indices, Sources, Target, Values};
use super::view::{Input, View};
use crate::Error;
use crate::analysis::{Levels, rows_of, select, validated};
use crate::compile::{Program, Widths};
use crate::host::descriptor::{AnalysisPolicy, DataType, DiagType, Operation};
use crate::host::internal::Walk;
use crate::host::{Array, Scalar, SolveOptions, SparsePattern};
use crate::runtime::{Argument, Buffer, Device, Fault, Function, PivotStatus};
use crate::runtime::{Run, ScalarArgument, Span};

/// `op(A) y = alpha x` for one triangle of one pattern, with the values given at each run.
///
/// A run does not wait, so it cannot know of a zero pivot. [`check`](Self::check) reports it, and
/// until that is called, so does a download of the output.
#[derive(Debug)]
pub struct SolvePlan<T> {
    pub(super) device: Device,
    pub(super) options: SolveOptions,
    pub(super) analysis: Arc<Analysis>,
    /// Empty for a unit diagonal.
    pub(super) pivots: Buffer<T>,
    /// The first row with a zero pivot, and the last ticket that a block took.
    pub(super) status: Arc<PivotStatus>,
    find_pivots: Function,
    forget: Function,
    substitute: Function,
}

/// One analysis is valid for either diagonal type, and a transpose with or without conjugation.
#[derive(Debug)]
pub(super) struct Analysis {
    /// Stands for the pattern, of which the plan keeps no copy on the host.
    fingerprint: u64,
    size: usize,
    pub(super) slots: usize,
    pub(super) widths: Widths,
    tasks: Buffer<u64>,
    order: Indices,
    pub(super) strict: (Csr, Sources),
    diagonal: (Indices, Sources),
}

impl<T: Scalar> SolvePlan<T> {
    /// Orders the rows of `pattern` by what they depend on, and uploads them.
    ///
    /// # Errors
    /// The pattern is not square, memory runs out, or the compiler or the driver fails.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
        device: &Device,
    ) -> Result<Self, Error> {
        let pattern = validated(pattern)?;
        Self::analyse(&pattern, options.into().for_pattern(&pattern)?, device)
    }

    /// Another plan on this one's device. It shares this one's analysis if the options' policy is
    /// `reuse`, and the pattern, the triangle and its direction are the same.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_options(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self, Error> {
        let pattern = validated(pattern)?;
        self.reuse_or_analyse(&pattern, options.into().for_pattern(&pattern)?)
    }

    /// Whether both plans run on one analysis.
    pub fn shares_analysis(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.analysis, &other.analysis)
    }

    /// Queues the solution of `op(A) y = alpha x`. It neither allocates nor waits. With a zero
    /// pivot, `y` stays untouched.
    ///
    /// # Errors
    /// An array has the wrong length or is another device's, and `y` is untouched; or the driver
    /// fails.
    pub fn spsv(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        x: &Buffer<T>,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.analysis.slots, values.len())?;
        let (b, c) = self.vectors(x, y)?;
        // SAFETY: the lengths were checked above.
        unsafe { self.solve(alpha, values, b, c) }.map(|run| y.set_solved_by(run))
    }

    /// Queues the solution of `op(A) C = alpha op(B)`, as [`spsv`](Self::spsv) does for a vector.
    ///
    /// # Errors
    /// As [`spsv`](Self::spsv), or the shapes do not agree.
    pub fn spsm(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        operation_b: Operation,
        b: &DenseBuffer<T>,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.analysis.slots, values.len())?;
        let (known, unknown) = self.matrices(operation_b, b, c)?;
        // SAFETY: the length of the values and the shapes were checked above.
        unsafe { self.solve(alpha, values, known, unknown) }.map(|run| c.set_solved_by(run))
    }

    /// Waits for the last run, and reports whether it failed.
    ///
    /// # Errors
    /// [`ZeroPivot`](crate::host::Error::ZeroPivot) with the first such row, or the driver or the run failed.
    pub fn check(&self) -> Result<(), Error> {
        self.status.check()
    }

    pub(super) fn analyse(
        pattern: &dyn Walk,
        options: SolveOptions,
        device: &Device,
    ) -> Result<Self, Error> {
        let analysis = Analysis::new(pattern, options, T::DATA_TYPE, device)?;
        Self::with_analysis(Arc::new(analysis), options, device)
    }

    fn reuse_or_analyse(&self, pattern: &dyn Walk, options: SolveOptions) -> Result<Self, Error> {
        let triangle = |options: SolveOptions| (options.get_fill_mode(), options.is_forward());
        let Analysis { size, slots, fingerprint, .. } = *self.analysis;
        if options.get_analysis_policy() == AnalysisPolicy::Reuse
            && triangle(options) == triangle(self.options)
            && (pattern.shape().0, pattern.slots(), pattern.fingerprint())
                == (size, slots, fingerprint)
        {
            Self::with_analysis(self.analysis.clone(), options, &self.device)
        } else {
            Self::analyse(pattern, options, &self.device)
        }
    }

    fn with_analysis(
        analysis: Arc<Analysis>,
        options: SolveOptions,
        device: &Device,
    ) -> Result<Self, Error> {
        let target = Target::new(device, T::DATA_TYPE, analysis.widths);
        let pivots = if options.get_diag_type() == DiagType::Unit { 0 } else { analysis.size };
        Ok(Self {
            device: device.clone(),
            options,
            analysis,
            pivots: Buffer::allocate(pivots, device)?,
            status: PivotStatus::new(Fault::ZeroPivot, device)?,
            find_pivots: target.function(Program::Solve, c"find_pivots")?,
            forget: target.function(Program::Solve, c"forget")?,
            substitute: target.function(Program::Solve, c"substitute")?,
        })
    }

    /// The two sides of a system, if they have an element for each unknown.
    pub(super) fn vectors<'a>(
        &self,
        x: &'a Buffer<T>,
        y: &'a mut Buffer<T>,
    ) -> Result<(Input<'a, T>, View<'a, T>), Error> {
        let (size, device) = (self.analysis.size, &self.device);
        Array::X.check_length(size, x.len())?;
        Array::Y.check_length(size, y.len())?;
        Ok((Input::vector(x.input_on(device)?, size), View::vector(y.output_on(device)?, size)))
    }

    /// The two sides of a system, if they have one shape, with a row for each unknown.
    pub(super) fn matrices<'a>(
        &self,
        operation_b: Operation,
        b: &'a DenseBuffer<T>,
        c: &'a mut DenseBuffer<T>,
    ) -> Result<(Input<'a, T>, View<'a, T>), Error> {
        SolveOptions::check_operands(self.analysis.size, operation_b, b.pattern(), c.pattern())?;
        Ok((b.input(operation_b, &self.device)?, c.output(&self.device)?))
    }

    /// # Safety
    /// There is a value for each slot, and the rest is as for [`substitute`](Self::substitute).
    unsafe fn solve(
        &self,
        alpha: T,
        values: &Buffer<T>,
        b: Input<'_, T>,
        c: View<'_, T>,
    ) -> Result<Option<Run>, Error> {
        let values = values.input_on(&self.device)?;
        let a = self.analysis.strict.1.of(values, self.options.get_operation());
        // SAFETY: the caller vouches for the operands, and the sources name only slots.
        unsafe {
            let run = self.find_pivots(values)?;
            self.substitute(alpha, a, &self.pivots, b, c)?;
            Ok((c.elements() > 0).then_some(run))
        }
    }

    /// Starts a run, by summing the diagonal into the plan's pivots.
    ///
    /// # Safety
    /// There is a value for each slot.
    pub(super) unsafe fn find_pivots(&self, values: Span<'_, T>) -> Result<Run, Error> {
        let ((offsets, sources), run) = (&self.analysis.diagonal, self.status.start()?);
        let stored = sources.of(values, self.options.get_operation());
        let arguments: &[&dyn Argument] = &[offsets, &stored, &self.pivots, &self.status.words];
        // SAFETY: the sources name only slots, and the offsets only sources.
        unsafe { self.find_pivots.launch(self.pivots.len(), arguments) }.map(|()| run)
    }

    /// Finds the unknowns of the run that has started, unless it has met a zero pivot.
    ///
    /// # Safety
    /// `a` has a value for each entry of the strict triangle, and `pivots` is as long as the plan's.
    /// `b` and the output `c` lie within their arrays, and have one shape, with a row for each unknown.
    pub(super) unsafe fn substitute(
        &self,
        alpha: T,
        a: Values<'_, T>,
        pivots: &Buffer<T>,
        b: Input<'_, T>,
        c: View<'_, T>,
    ) -> Result<(), Error> {
        let Analysis { tasks, order, strict: (rows, _), .. } = &*self.analysis;
        let ((size, width), state, alpha) = (&c.shape, &self.status.words, ScalarArgument(alpha));
        let arguments: &[&dyn Argument] =
            &[tasks, order, &rows.offsets, &rows.cols, &a, pivots, &alpha, &b, width, &c, state];
        // SAFETY: the caller vouches for the operands, and the analysis is of a validated pattern.
        unsafe {
            self.forget.launch(c.elements(), &[size, width, state, &c])?;
            self.substitute.launch(tasks.len() * width * self.device.warp(), arguments)
        }
    }
}

impl Analysis {
    fn new(
        pattern: &dyn Walk,
        options: SolveOptions,
        data_type: DataType,
        device: &Device,
    ) -> Result<Self, Error> {
        let (operator, settings) =
            (options.diag_type(DiagType::NonUnit).operator(), device.settings());
        let (strict, diagonal) = {
            let triangle = rows_of(pattern, operator, settings)?;
            let part = |on_diagonal: bool| {
                select(
                    &triangle,
                    0..triangle.shape.0,
                    |row, col| (row == col) == on_diagonal,
                    settings,
                )
            };
            (part(false)?, part(true)?)
        };
        let levels = Levels::new(&strict, options.is_forward(), device.warp(), settings)?;
        let target = Target::holding(device, data_type, &[&diagonal, &levels.entries]);
        Ok(Self {
            fingerprint: pattern.fingerprint(),
            size: pattern.shape().0,
            slots: pattern.slots(),
            widths: target.widths,
            tasks: Buffer::from_slice(&levels.tasks, device)?,
            order: target.indices(&levels.order)?,
            strict: (target.csr(&levels.entries)?, target.sources(&levels.entries)?),
            diagonal: (target.offsets(&diagonal.offsets)?, target.sources(&diagonal)?),
        })
    }
}
