//! A source that has been opened, and how it is read.

use std::path::Path;

use sparsely_std::mtx::{Field, Header};
use sparsely_std::{Complex, CooVec, FileError, Load, Reader, Value};

use crate::failure::Failure;

/// A file whose header has been read, and its name for errors.
pub struct Operand<'a> {
    pub reader: Reader<'static>,
    pub name: &'a Path,
    /// What flags call it, if the command has other operands.
    role: Option<&'static str>,
}

impl<'a> Operand<'a> {
    pub fn new(
        reader: Result<Reader<'static>, FileError>,
        name: &'a Path,
        role: Option<&'static str>,
    ) -> Result<Self, Failure> {
        let reader = reader.map_err(|error| Failure::File(error.in_file(name), role))?;
        Ok(Self { reader, name, role })
    }

    /// Hands the reader to `work`, and says of any error that it is this operand's.
    pub fn read<R>(
        self,
        work: impl FnOnce(Reader<'static>) -> Result<R, FileError>,
    ) -> Result<R, Failure> {
        work(self.reader).map_err(|error| Failure::File(error.in_file(self.name), self.role))
    }

    /// The right-hand side that the file holds beside its matrix, if it does.
    pub fn right_hand_side(&self) -> Option<Self> {
        Some(Self { reader: self.reader.right_hand_side()?, ..*self })
    }

    pub fn header(&self) -> Header {
        self.reader.header()
    }

    pub fn is_complex(&self) -> bool {
        self.header().field() == Field::Complex
    }

    pub fn load<M: Load>(self) -> Result<M, Failure> {
        self.read(Reader::load)
    }

    /// Hands the rows and the columns of all entries to `visit`, a batch at a time.
    pub fn for_each_position(self, visit: &mut Visit<'_>) -> Result<(), Failure> {
        if self.is_complex() {
            self.for_each_batch::<Complex<f64>>(&mut |at| {
                visit(at.pattern().rows(), at.pattern().cols())
            })
        } else {
            self.for_each_batch::<f64>(&mut |at| visit(at.pattern().rows(), at.pattern().cols()))
        }
    }

    /// Hands all entries to `visit`, a batch at a time.
    pub fn for_each_batch<T: Value>(self, visit: &mut VisitBatch<'_, T>) -> Result<(), Failure> {
        let named = |error: FileError| error.in_file(self.name);
        for batch in self.reader.batches::<T, u64>().map_err(named)? {
            visit(&batch.map_err(named)?)?;
        }
        Ok(())
    }
}

type Visit<'a> = dyn FnMut(&[u64], &[u64]) -> Result<(), Failure> + 'a;
type VisitBatch<'a, T> = dyn FnMut(&CooVec<T, u64>) -> Result<(), Failure> + 'a;
