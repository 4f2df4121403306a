//! The arrays of a pattern on the device, in the widths of its plan.

use std::ffi::CStr;

use crate::Error;
use crate::analysis::Rows;
use crate::compile::{Kernel, Program, Widths};
use crate::host::Index;
use crate::host::descriptor::{DataType, Operation};
use crate::host::internal::Source;
use crate::runtime::{Argument, Arguments, Buffer, Device, Function, Span};

/// The index of a slot that holds no entry. It stays all ones when it is narrowed.
pub(super) const PADDING: u64 = u64::MAX;

/// Offsets or indices.
#[derive(Debug)]
pub(super) enum Indices {
    Narrow(Buffer<u32>),
    Wide(Buffer<u64>),
}

impl Indices {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Narrow(numbers) => numbers.len(),
            Self::Wide(numbers) => numbers.len(),
        }
    }

    /// Downloads them, each through `convert`.
    pub(super) fn to_vec<N>(&self, convert: impl Fn(usize) -> N) -> Result<Vec<N>, Error> {
        Ok(match self {
            Self::Narrow(all) => all.to_vec()?.into_iter().map(|n| convert(n as usize)).collect(),
            Self::Wide(all) => all.to_vec()?.into_iter().map(|n| convert(n as usize)).collect(),
        })
    }
}

impl Argument for Indices {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        match self {
            Self::Narrow(numbers) => numbers.write(to),
            Self::Wide(numbers) => numbers.write(to),
        }
    }
}

/// The type of the numbers in a list on the host.
pub(super) trait Word: Index {
    fn upload(all: &[Self], device: &Device) -> Result<Indices, Error>;
}

impl Word for u32 {
    fn upload(all: &[u32], device: &Device) -> Result<Indices, Error> {
        Buffer::from_slice(all, device).map(Indices::Narrow)
    }
}

impl Word for u64 {
    fn upload(all: &[u64], device: &Device) -> Result<Indices, Error> {
        Buffer::from_slice(all, device).map(Indices::Wide)
    }
}

/// The device and the types that one plan is built for.
pub(super) struct Target<'a> {
    pub(super) device: &'a Device,
    pub(super) widths: Widths,
    data_type: DataType,
}

impl<'a> Target<'a> {
    pub(super) fn new(device: &'a Device, data_type: DataType, needed: Widths) -> Self {
        Self { device, widths: needed.max(device.least_widths()), data_type }
    }

    /// For a plan that uploads each of `lists`.
    pub(super) fn holding(device: &'a Device, data_type: DataType, lists: &[&Rows]) -> Self {
        let widths = lists.iter().map(|rows| Self::widths_of(rows));
        Self::new(device, data_type, widths.max().unwrap_or(Widths::Narrow))
    }

    pub(super) fn widths_of<N: Word>(rows: &Rows<N>) -> Widths {
        let source = rows.sources.iter().copied().map(kernel_source).max().unwrap_or(0);
        Widths::holding(rows.cols.len().max(source as usize), rows.shape.0.max(rows.shape.1))
    }

    /// For a plan that has indices into this shape, and no offsets.
    pub(super) fn indexing(device: &'a Device, data_type: DataType, shape: (usize, usize)) -> Self {
        Self::new(device, data_type, Widths::holding(0, shape.0.max(shape.1)))
    }

    pub(super) fn function(&self, program: Program, name: &CStr) -> Result<Function, Error> {
        self.device.function(Kernel::new(program, self.data_type, self.widths), name)
    }

    pub(super) fn offsets(&self, all: &[impl Word]) -> Result<Indices, Error> {
        self.upload_list(self.widths.offset_bits(), all)
    }

    pub(super) fn indices(&self, all: &[impl Word]) -> Result<Indices, Error> {
        self.upload_list(self.widths.index_bits(), all)
    }

    pub(super) fn indices_from(
        &self,
        len: usize,
        all: impl Iterator<Item = u64>,
    ) -> Result<Indices, Error> {
        self.upload(self.widths.index_bits(), len, all)
    }

    /// Room for indices that a kernel will write.
    pub(super) fn unwritten_indices(&self, len: usize) -> Result<Indices, Error> {
        Ok(match self.widths.index_bits() {
            32 => Indices::Narrow(Buffer::allocate(len, self.device)?),
            _ => Indices::Wide(Buffer::allocate(len, self.device)?),
        })
    }

    pub(super) fn csr(&self, rows: &Rows<impl Word>) -> Result<Csr, Error> {
        Ok(Csr { offsets: self.offsets(&rows.offsets)?, cols: self.indices(&rows.cols)? })
    }

    pub(super) fn coo(&self, rows: &Rows<impl Word>) -> Result<Coo, Error> {
        let repeated = |row| std::iter::repeat_n(row as u64, rows.span(row).len());
        let row_of_each =
            self.indices_from(rows.cols.len(), (0..rows.shape.0).flat_map(repeated))?;
        Ok(Coo { rows: row_of_each, cols: self.indices(&rows.cols)? })
    }

    pub(super) fn sources(&self, rows: &Rows<impl Word>) -> Result<Sources, Error> {
        let all = rows.sources.iter().copied().map(kernel_source);
        self.upload(self.widths.offset_bits(), all.len(), all).map(|map| Sources(Some(map)))
    }

    fn upload_list<N: Word>(&self, bits: u32, all: &[N]) -> Result<Indices, Error> {
        if bits as usize == 8 * size_of::<N>() {
            return N::upload(all, self.device);
        }
        self.upload(bits, all.len(), all.iter().map(|number| number.to_usize() as u64))
    }

    fn upload(
        &self,
        bits: u32,
        len: usize,
        all: impl Iterator<Item = u64>,
    ) -> Result<Indices, Error> {
        let device = self.device;
        if bits == 32 {
            let mut narrow = device.settings().room(len)?;
            all.for_each(|number| narrow.push(number as u32));
            u32::upload(&narrow, device)
        } else {
            let mut wide = device.settings().room(len)?;
            all.for_each(|number| wide.push(number));
            u64::upload(&wide, device)
        }
    }
}

/// A [`Source`] as a kernel's `Values` reads it: four times the slot, plus one to conjugate it, or
/// 2 for the one of a unit diagonal.
fn kernel_source<N: Word>(source: N) -> u64 {
    let number = source.to_usize() as u64;
    if source == N::UNIT { 2 } else { number / 2 * 4 + number % 2 }
}

/// Compressed rows. As one argument, a kernel's `Rows`.
#[derive(Debug)]
pub(super) struct Csr {
    pub(super) offsets: Indices,
    pub(super) cols: Indices,
}

impl Argument for Csr {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        self.offsets.write(to);
        self.cols.write(to);
    }
}

/// Entries that are grouped by row.
#[derive(Debug)]
pub(super) struct Coo {
    pub(super) rows: Indices,
    pub(super) cols: Indices,
}

/// The map from a plan's entries to the caller's values. By default, they are in the same order.
#[derive(Debug, Default)]
pub(super) struct Sources(Option<Indices>);

impl Sources {
    /// The number of entries that are mapped: all or none.
    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, Indices::len)
    }

    /// The values of `op(A)`, given those of `A`.
    pub(super) fn of<'a, T>(&'a self, array: Span<'a, T>, op: Operation) -> Values<'a, T> {
        Values { array, sources: self, conjugate: op == Operation::ConjugateTranspose }
    }
}

/// A kernel's `Values`.
#[derive(Clone, Copy)]
pub(super) struct Values<'a, T> {
    pub(super) array: Span<'a, T>,
    sources: &'a Sources,
    conjugate: bool,
}

impl<T: Copy> Values<'_, T> {
    /// The same for the slots from `start` on.
    pub(super) fn skip(self, start: usize) -> Self {
        Self { array: self.array.skip(start), ..self }
    }
}

impl<T> Argument for Values<'_, T> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        self.array.write(to);
        match &self.sources.0 {
            Some(map) => map.write(to),
            None => Span::<u32>::EMPTY.write(to),
        }
        self.conjugate.write(to);
    }
}
