//! Between sparse and dense matrices.

use std::marker::PhantomData;

use super::dense::DenseBuffer;
use super::pattern::{Coo, Indices, Sources, Target};
use super::view::Scale;
use crate::Error;
use crate::analysis::{counts_to_starts, sorted_rows_of, validated};
use crate::compile::Program;
use crate::host::descriptor::{IndexBase, Operation};
use crate::host::internal::Walk;
use crate::host::{self, Array, Axis, CompressedPattern, CooPattern, CscPattern, CsrPattern};
use crate::host::{Index, Pattern, Scalar, SparsePattern};
use crate::runtime::{Buffer, Device, Function, Span};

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
        Self::analyse(&validated(pattern)?, device)
    }

    fn analyse(pattern: &dyn Walk, device: &Device) -> Result<Self, Error> {
        let rows = sorted_rows_of(pattern, device.settings())?;
        let target = Target::holding(device, T::DATA_TYPE, &[&rows]);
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
        Array::C.check_shape(self.shape, dense.shape())?;
        let a = self.sources.of(values.input_on(&self.device)?, Operation::None);
        let (Coo { rows, cols }, c) = (&self.entries, dense.output(&self.device)?);
        // SAFETY: the positions lie within the shape of `c`, and the sources within the values.
        unsafe {
            self.clear.run(T::ZERO, c)?;
            self.scatter.launch(rows.len(), &[rows, cols, &a, &c])
        }
    }
}

/// A pattern on the host, where plans are made from it, and its values on the device.
type Converted<P, T> = Result<(P, Buffer<T>), Error>;

impl<T: Scalar> DenseBuffer<T> {
    /// The elements that are not zero, as sorted CSR. The values stay on the device, and the
    /// pattern comes to the host, where plans are made from it.
    ///
    /// # Errors
    /// The index types are too narrow, memory runs out, or the compiler or the driver fails.
    pub fn to_csr<O: Index, I: Index>(
        &self,
        base: IndexBase,
        device: &Device,
    ) -> Converted<CsrPattern<Vec<O>, Vec<I>>, T> {
        let (offsets, cols, values) = self.compress(Operation::None, device)?;
        Ok((download_pattern(self.shape(), base, &offsets, &cols)?, values))
    }

    /// As [`to_csr`](Self::to_csr), as CSC.
    ///
    /// # Errors
    /// As [`to_csr`](Self::to_csr).
    pub fn to_csc<O: Index, I: Index>(
        &self,
        base: IndexBase,
        device: &Device,
    ) -> Converted<CscPattern<Vec<O>, Vec<I>>, T> {
        let (offsets, rows, values) = self.compress(Operation::Transpose, device)?;
        Ok((download_pattern(self.shape(), base, &offsets, &rows)?, values))
    }

    /// As [`to_csr`](Self::to_csr), as COO sorted by row.
    ///
    /// # Errors
    /// As [`to_csr`](Self::to_csr).
    pub fn to_coo<I: Index>(
        &self,
        base: IndexBase,
        device: &Device,
    ) -> Converted<CooPattern<Vec<I>>, T> {
        let (csr, values) = self.to_csr::<u64, I>(base, device)?;
        let stored = numbering::<I>(self.shape().0.saturating_sub(1), base)?;
        let rows = csr.positions().map(|at| stored(at.row)).collect();
        Ok((CooPattern::new(self.shape(), base, rows, csr.into_arrays().1)?, values))
    }

    /// The offsets, the indices and the values of the rows of `op` of this matrix.
    fn compress(
        &self,
        op: Operation,
        device: &Device,
    ) -> Result<(Vec<u64>, Indices, Buffer<T>), Error> {
        self.values().check_solved()?;
        let (shape, lanes) = (self.shape(), self.input(op, device)?);
        let (count, width) = lanes.view.shape;
        let target = Target::indexing(device, T::DATA_TYPE, shape);
        let kernel = target.function(Program::Convert, c"compress")?;

        let mut starts = Buffer::<u64>::allocate(count, device)?;
        let (threads, nothing) = (count * device.warp(), Span::<T>::EMPTY);
        // SAFETY: counting reads the matrix, and writes one start for each row.
        unsafe { kernel.launch(threads, &[&lanes, &width, &false, &starts, &nothing, &nothing])? };
        let offsets = counts_to_offsets(&mut starts)?;
        let entries = offsets[count] as usize;
        let (indices, values) =
            (target.unwritten_indices(entries)?, Buffer::allocate(entries, device)?);
        // SAFETY: filling finds as many entries as were counted. The count followed every write
        // queued before this call, and none can be queued while the matrix is borrowed.
        unsafe { kernel.launch(threads, &[&lanes, &width, &true, &starts, &indices, &values])? };
        Ok((offsets, indices, values))
    }
}

/// Turns the counts that a kernel left into starts, and gives those and the end.
pub(super) fn counts_to_offsets(counts: &mut Buffer<u64>) -> Result<Vec<u64>, Error> {
    let mut offsets = counts.to_vec()?;
    let end = counts_to_starts(&mut offsets);
    counts.upload(&offsets)?;
    offsets.push(end);
    Ok(offsets)
}

/// A pattern that kernels made, in the caller's types and base.
pub(super) fn download_pattern<A: Axis, O: Index, I: Index>(
    shape: (usize, usize),
    base: IndexBase,
    offsets: &[u64],
    indices: &Indices,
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
