//! The arrays of a pattern on the device, in the widths of its plan.

use std::ffi::CStr;

use crate::analysis::Rows;
use crate::compile::{Program, Widths};
use crate::host::descriptor::{DataType, Operation};
use crate::runtime::{Argument, Arguments, Function, Span};
use crate::{Buffer, Device, Error, Kernel};

/// The index of a slot that holds no entry. It stays all ones when it is narrowed.
pub(super) const PADDING: usize = usize::MAX;

/// Offsets or indices.
#[derive(Debug)]
pub(super) enum Numbers {
    Narrow(Buffer<u32>),
    Wide(Buffer<u64>),
}

impl Numbers {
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

impl Argument for Numbers {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        match self {
            Self::Narrow(numbers) => numbers.write(to),
            Self::Wide(numbers) => numbers.write(to),
        }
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

    /// For a plan that has indices into this shape, and no offsets.
    pub(super) fn indexing(device: &'a Device, data_type: DataType, shape: (usize, usize)) -> Self {
        Self::new(device, data_type, Widths::holding(0, shape.0.max(shape.1)))
    }

    pub(super) fn function(&self, program: Program, name: &CStr) -> Result<Function, Error> {
        self.device.function(Kernel::new(program, self.data_type, self.widths), name)
    }

    pub(super) fn offsets(&self, all: &[usize]) -> Result<Numbers, Error> {
        self.upload(self.widths.offset_bits(), all.len(), all.iter().copied())
    }

    pub(super) fn indices(&self, all: &[usize]) -> Result<Numbers, Error> {
        self.indices_from(all.len(), all.iter().copied())
    }

    pub(super) fn indices_from(
        &self,
        len: usize,
        all: impl Iterator<Item = usize>,
    ) -> Result<Numbers, Error> {
        self.upload(self.widths.index_bits(), len, all)
    }

    /// Room for indices that a kernel will write.
    pub(super) fn unwritten_indices(&self, len: usize) -> Result<Numbers, Error> {
        Ok(match self.widths.index_bits() {
            32 => Numbers::Narrow(Buffer::allocate(len, self.device)?),
            _ => Numbers::Wide(Buffer::allocate(len, self.device)?),
        })
    }

    pub(super) fn csr(&self, rows: &Rows) -> Result<Csr, Error> {
        Ok(Csr { offsets: self.offsets(&rows.offsets)?, cols: self.indices(&rows.cols)? })
    }

    pub(super) fn coo(&self, rows: &Rows) -> Result<Coo, Error> {
        let row_of_each = self.indices_from(rows.cols.len(), rows.row_of_each())?;
        Ok(Coo { rows: row_of_each, cols: self.indices(&rows.cols)? })
    }

    pub(super) fn sources(&self, rows: &Rows) -> Result<Sources, Error> {
        let all = rows.sources.iter().map(|source| source.0);
        self.upload(self.widths.offset_bits(), all.len(), all).map(|map| Sources(Some(map)))
    }

    fn upload(
        &self,
        bits: u32,
        len: usize,
        all: impl Iterator<Item = usize>,
    ) -> Result<Numbers, Error> {
        let device = self.device;
        if bits == 32 {
            let mut narrow = device.settings().room(len)?;
            all.for_each(|number| narrow.push(number as u32));
            Buffer::from_slice(&narrow, device).map(Numbers::Narrow)
        } else {
            let mut wide = device.settings().room(len)?;
            all.for_each(|number| wide.push(number as u64));
            Buffer::from_slice(&wide, device).map(Numbers::Wide)
        }
    }
}

/// Compressed rows. As one argument, a kernel's `Rows`.
#[derive(Debug)]
pub(super) struct Csr {
    pub(super) offsets: Numbers,
    pub(super) cols: Numbers,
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
    pub(super) rows: Numbers,
    pub(super) cols: Numbers,
}

/// The way from a plan's entries to the caller's values. By default, they are in the same order.
#[derive(Debug, Default)]
pub(super) struct Sources(Option<Numbers>);

impl Sources {
    /// How many entries are found by way of it.
    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, Numbers::len)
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
