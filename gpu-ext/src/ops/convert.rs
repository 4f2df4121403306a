//! Between sparse and dense matrices.

use std::marker::PhantomData;

use super::dense::Scale;
use super::pattern::{Coo, Numbers, Sources, Target};
use crate::analysis::{Rows, accumulate};
use crate::compile::Program;
use crate::host::descriptor::{IndexBase, Operation};
use crate::host::internal::Operator;
use crate::host::{self, Array, Axis, CompressedPattern, CooPattern, CsrPattern, Index, Pattern};
use crate::host::{Scalar, SparseFormat, SparsePattern};
use crate::runtime::{Function, Span};
use crate::{Buffer, DenseBuffer, Device, Error};

/// Makes matrices of one pattern dense. Entries at one position add up.
#[derive(Debug)]
pub struct ToDensePlan<T> {
    device: Device,
    shape: (usize, usize),
    slots: usize,
    entries: Coo,
    sources: Sources,
    clear: Scale,
    scatter: Function,
    value: PhantomData<T>,
}

impl<T: Scalar> ToDensePlan<T> {
    /// Sorts and uploads the positions of `pattern`.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(pattern: &impl SparsePattern, device: &Device) -> Result<Self, Error> {
        let settings = device.settings();
        let rows =
            Rows::new(pattern, Operator::general(Operation::None), settings)?.sorted(settings)?;
        let target = Target::<T>::new(device, rows.widths());
        Ok(Self {
            device: device.clone(),
            shape: pattern.shape(),
            slots: pattern.slots(),
            entries: target.coo(&rows)?,
            sources: target.sources(&rows)?,
            clear: Scale::new(&target)?,
            scatter: target.function(Program::Convert, c"scatter")?,
            value: PhantomData,
        })
    }

    /// Queues the writing of every element of `dense`. It neither allocates nor waits.
    ///
    /// # Errors
    /// An operand has the wrong size or is another device's, and `dense` is untouched; or the
    /// driver fails.
    pub fn run(&mut self, values: &Buffer<T>, dense: &mut DenseBuffer<T>) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        Array::C.check_shape(self.shape, dense.pattern().shape())?;
        let a = self.sources.of(values.span_on(&self.device)?, Operation::None);
        let (Coo { rows, cols }, c) = (&self.entries, dense.output(&self.device)?);
        self.clear.run(T::ZERO, c)?;
        self.scatter.launch(rows.len(), &[rows, cols, &a, &c])
    }
}

/// A pattern on the host, where plans are made from it, and its values on the device.
type Compressed<A, O, I, T> = (CompressedPattern<A, Vec<O>, Vec<I>>, Buffer<T>);

impl<T: Scalar> DenseBuffer<T> {
    /// The elements that are not zero, as sorted CSR or CSC. The values stay on the device, and the
    /// pattern comes to the host, where plans are made from it.
    ///
    /// # Errors
    /// The index types are too narrow, memory runs out, or the compiler or the driver fails.
    pub fn to_compressed<A: Axis, O: Index, I: Index>(
        &self,
        base: IndexBase,
        device: &Device,
    ) -> Result<Compressed<A, O, I, T>, Error> {
        let op =
            if A::FORMAT == SparseFormat::Csr { Operation::None } else { Operation::Transpose };
        let (shape, lanes) = (self.pattern().shape(), self.input(op, device)?);
        let (count, width) = lanes.view.shape;
        let target = Target::<T>::indexing(device, shape);
        let kernel = target.function(Program::Convert, c"compress")?;

        let (threads, nothing) = (count * device.warp(), Span::<T>::EMPTY);
        let mut starts = Buffer::<u64>::allocate(count, device)?;
        kernel.launch(threads, &[&lanes, &width, &false, &starts, &nothing, &nothing])?;
        let offsets = counts_to_offsets(&mut starts)?;
        let entries = offsets[count] as usize;
        let (indices, values) =
            (target.unwritten_indices(entries)?, Buffer::allocate(entries, device)?);
        kernel.launch(threads, &[&lanes, &width, &true, &starts, &indices, &values])?;
        Ok((download_pattern(shape, base, &offsets, &indices)?, values))
    }

    /// As [`to_compressed`](Self::to_compressed), as COO sorted by row.
    ///
    /// # Errors
    /// As [`to_compressed`](Self::to_compressed).
    pub fn to_coo<I: Index>(
        &self,
        base: IndexBase,
        device: &Device,
    ) -> Result<(CooPattern<Vec<I>>, Buffer<T>), Error> {
        let (csr, values): (CsrPattern<Vec<u64>, Vec<I>>, _) = self.to_compressed(base, device)?;
        let shape = csr.shape();
        let stored = numbering::<I>(shape.0.saturating_sub(1), base)?;
        let rows = csr.positions().map(|at| stored(at.row)).collect();
        Ok((CooPattern::new(shape, base, rows, csr.into_arrays().1)?, values))
    }
}

/// Turns the counts that a kernel left into starts, and gives those and the end.
pub(super) fn counts_to_offsets(counts: &mut Buffer<u64>) -> Result<Vec<u64>, Error> {
    let mut offsets = counts.to_vec()?;
    let end = accumulate(&mut offsets);
    counts.upload(&offsets)?;
    offsets.push(end);
    Ok(offsets)
}

/// A pattern that kernels made, in the caller's types and base.
pub(super) fn download_pattern<A: Axis, O: Index, I: Index>(
    shape: (usize, usize),
    base: IndexBase,
    offsets: &[u64],
    indices: &Numbers,
) -> Result<CompressedPattern<A, Vec<O>, Vec<I>>, Error> {
    let offset = numbering::<O>(indices.len(), base)?;
    let index = numbering::<I>(A::orient(shape).1.saturating_sub(1), base)?;
    let offsets = offsets.iter().map(|&start| offset(start as usize)).collect();
    Ok(CompressedPattern::new(shape, base, offsets, indices.to_vec(index)?)?)
}

/// How numbers up to `largest` are stored, if they fit.
fn numbering<N: Index>(largest: usize, base: IndexBase) -> Result<impl Fn(usize) -> N, Error> {
    let fits = largest.checked_add(base as usize).and_then(N::from_usize);
    fits.ok_or(host::Error::IndexOverflow)?;
    Ok(move |number| N::truncate(number + base as usize))
}
