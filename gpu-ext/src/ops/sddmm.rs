//! The product of two dense matrices, sampled at the positions of a sparse one.

use std::marker::PhantomData;

use super::dense::DenseBuffer;
use super::pattern::{Indices, PADDING, Target};
use crate::Error;
use crate::analysis::{filled, group_bits, validated};
use crate::compile::Program;
use crate::host::internal::Walk;
use crate::host::{Array, Scalar, SddmmOptions, SparsePattern};
use crate::runtime::{Argument, Buffer, Device, Function, ScalarArgument};

/// `C = alpha op(A) op(B) + beta C` at the stored positions of one pattern of `C`.
#[derive(Debug)]
pub struct SddmmPlan<T> {
    device: Device,
    options: SddmmOptions,
    shape: (usize, usize),
    /// The position of each slot.
    rows: Indices,
    cols: Indices,
    kernel: Function,
    value: PhantomData<T>,
}

impl<T: Scalar> SddmmPlan<T> {
    /// Uploads the positions of `pattern`.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(
        pattern: &impl SparsePattern,
        options: SddmmOptions,
        device: &Device,
    ) -> Result<Self, Error> {
        Self::analyse(&validated(pattern)?, options, device)
    }

    fn analyse(pattern: &dyn Walk, options: SddmmOptions, device: &Device) -> Result<Self, Error> {
        let (shape, slots) = (pattern.shape(), pattern.slots());
        let mut rows = filled(PADDING, slots, device.settings())?;
        let mut cols = filled(PADDING, slots, device.settings())?;
        pattern.walk(0..slots, &mut |entries| {
            for at in entries {
                (rows[at.value], cols[at.value]) = (at.row as u64, at.col as u64);
            }
        });
        let target = Target::indexing(device, T::DATA_TYPE, shape);
        Ok(Self {
            device: device.clone(),
            options,
            shape,
            rows: target.indices(&rows)?,
            cols: target.indices(&cols)?,
            kernel: target.function(Program::Sddmm, c"sddmm")?,
            value: PhantomData,
        })
    }

    /// Queues the product into the values `c`. It neither allocates nor waits. With `beta` zero,
    /// they are not read.
    ///
    /// # Errors
    /// The shapes do not agree or an operand is another device's, and `c` is untouched; or the
    /// driver fails.
    pub fn run(
        &mut self,
        alpha: T,
        a: &DenseBuffer<T>,
        b: &DenseBuffer<T>,
        beta: T,
        c: &mut Buffer<T>,
    ) -> Result<(), Error> {
        let Self { device, options, rows, cols, .. } = &*self;
        Array::Values.check_length(rows.len(), c.len())?;
        options.check_operands(a.pattern(), b.pattern(), self.shape)?;
        let a = a.input(options.get_operation_a(), device)?;
        let b = b.input(options.get_operation_b(), device)?;
        let (depth, c) = (a.view.shape.1, c.output_on(device)?);
        // Lanes share a dot product only where that has them read neighbouring elements.
        let bits =
            group_bits(if a.view.has_contiguous_rows() { depth / 4 } else { 1 }, device.warp());
        let arguments: &[&dyn Argument] =
            &[rows, cols, &bits, &a, &b, &depth, &ScalarArgument(alpha), &ScalarArgument(beta), &c];
        // SAFETY: `c` has a value for each position, and those lie within the checked shapes.
        unsafe { self.kernel.launch(rows.len() << bits, arguments) }
    }
}
