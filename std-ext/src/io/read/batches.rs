//! Reading in memory that does not grow with the number of entries.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::path::PathBuf;

use super::entry_stream::EntryStream;
use super::{Listed, Reader};
use crate::build::triplets::Triplets;
use crate::descriptor::{IndexBase, Operation};
use crate::internal::{blend, conjugated};
use crate::io::source::plain_file::PlainFile;
use crate::mtx::Field;
use crate::runtime::memory::{bytes_of, zeros};
use crate::tns::Tensor;
use crate::{
    Complex, CooPattern, CooVec, Error, FileError, Index, Matrix, Scalar, SpmvOptions, Value,
};

/// A batch of fewer entries than this takes in the next ones too.
const FEW: usize = 1 << 10;

impl<'a> Reader<'a> {
    /// The entries in the order of the source, some thousands at a time.
    ///
    /// Each batch has the whole shape, and their sum is the matrix. Memory grows with the entries
    /// only to look for duplicates, if they are refused, or for a pair stored on both sides of the
    /// diagonal. For that a file is read a second time; a stream is refused at its second side,
    /// unless it is [trusted](super::ReadOptions::trust_symmetry).
    ///
    /// ```
    /// use sparsely_std::{ReadOptions, Reader, Settings};
    ///
    /// let text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n";
    /// let reader = Reader::new(text.as_bytes(), ReadOptions::new(), &Settings::new())?;
    /// let mut sum = 0.0;
    /// for batch in reader.batches::<f64, u32>()? {
    ///     sum += batch?.values().iter().sum::<f64>();
    /// }
    /// assert_eq!(sum, 1.0);
    /// # Ok::<(), sparsely_std::FileError>(())
    /// ```
    ///
    /// # Errors
    /// The matrix does not fit the types. Other faults come from the iterator, which then ends.
    pub fn batches<T: Value, I: Index>(self) -> Result<Batches<'a, T, I>, FileError> {
        let (path, origin) = (self.path.clone(), self.origin.clone());
        self.named(|reader| {
            let shape = reader.selection.shape_for::<I>()?;
            let entry_stream = Some(EntryStream::new(reader)?);
            Ok(Batches { entry_stream, shape, ready: VecDeque::new(), fault: None, path, origin })
        })
    }

    /// Reads the rest of the source for its faults, as `f64` or complex `f64`, in the memory of
    /// [`batches`](Self::batches). Unless a record was named, that is every record.
    ///
    /// # Errors
    /// The source cannot be read or is refused.
    pub fn check(self) -> Result<(), FileError> {
        self.named(|reader| {
            match reader.listed() {
                Some(Listed::Tensor(tensor)) if tensor.shape.len() > 2 => {
                    // Opening it has read it all.
                    return match reader.options.refuse_duplicates {
                        true => reader.load::<Tensor<Complex<f64>>>().map(drop),
                        false => Ok(()),
                    };
                }
                Some(Listed::Binary(file)) if file.has_others() => return file.check_all(&reader),
                _ => {}
            }
            match reader.header.field() {
                Field::Complex => EntryStream::<Complex<f64>>::new(reader)?.drain(&mut |_| Ok(())),
                _ => EntryStream::<f64>::new(reader)?.drain(&mut |_| Ok(())),
            }
        })
    }

    /// Computes `y = alpha op(A) x + beta y` while it reads A, in the memory of
    /// [`batches`](Self::batches) and one more `y`. Products are added in the order of the source.
    ///
    /// # Errors
    /// A vector has the wrong length, the source is refused, or finite operands give a result that
    /// is not finite. `y` is then untouched.
    pub fn spmv<T: Scalar>(
        self,
        operation: Operation,
        alpha: T,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), FileError> {
        self.named(|reader| {
            let shape = reader.selection.shape_for::<u64>()?;
            SpmvOptions::from(operation).check_vectors(shape, x.len(), y.len())?;
            reader.settings.check_memory(bytes_of::<T>(y.len() as u64))?;
            let mut sums = zeros::<T>(y.len())?;
            let conjugate = operation == Operation::ConjugateTranspose;
            let mut are_finite = [alpha, beta].iter().chain(x).all(|value| value.is_finite());
            EntryStream::<T>::new(reader)?.drain(&mut |batch| {
                are_finite &= batch.values.iter().fold(true, |all, value| all & value.is_finite());
                for entry in batch.entries() {
                    let (row, col) = operation.orient((entry.row as usize, entry.col as usize));
                    sums[row] += conjugated(conjugate, entry.value) * x[col];
                }
                Ok(())
            })?;
            sums.iter_mut().zip(&*y).for_each(|(sum, &y)| *sum = blend(alpha, *sum, beta, y));
            // The caller never sees A, and so could not tell an overflow from an infinite entry.
            if let Some(row) = sums.iter().position(|sum| !sum.is_finite())
                && are_finite
                && (beta == T::ZERO || y.iter().all(|y| y.is_finite()))
            {
                return Err(Error::NotFinite { row }.into());
            }
            y.copy_from_slice(&sums);
            Ok(())
        })
    }
}

/// The iterator of [`Reader::batches`]. Only its end shows that the source is whole.
#[must_use = "a source is only read as its batches are taken"]
pub struct Batches<'a, T: Value, I = u32> {
    entry_stream: Option<EntryStream<'a, T>>,
    shape: (usize, usize),
    ready: VecDeque<Triplets<T, I>>,
    fault: Option<FileError>,
    path: Option<PathBuf>,
    origin: Option<PlainFile>,
}

impl<T: Value, I: Index> Iterator for Batches<'_, T, I> {
    type Item = Result<CooVec<T, I>, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty()
            && let Some(entry_stream) = &mut self.entry_stream
        {
            let outcome = entry_stream.advance(&mut |entries| {
                if entries.len() > 0
                    && self
                        .ready
                        .back()
                        .is_none_or(|last| last.len() >= FEW && entries.len() >= FEW)
                {
                    self.ready.push_back(Triplets::default());
                }
                self.ready.back_mut().into_iter().for_each(|last| last.append_narrowed(entries));
                Ok(())
            });
            if !matches!(outcome, Ok(true)) {
                (self.entry_stream, self.fault) = (None, outcome.err());
            }
        }
        let Some(Triplets { rows, cols, values }) = self.ready.pop_front() else {
            return self
                .fault
                .take()
                .map(|error| Err(super::name(error, self.path.as_deref(), self.origin.as_ref())));
        };
        let pattern = CooPattern::assume_valid(self.shape, IndexBase::Zero, rows, cols);
        Some(Matrix::new(pattern, values).map_err(FileError::from))
    }
}

impl<T: Value, I: Index> FusedIterator for Batches<'_, T, I> {}

impl<T: Value, I> fmt::Debug for Batches<'_, T, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("shape", &self.shape).finish_non_exhaustive()
    }
}
