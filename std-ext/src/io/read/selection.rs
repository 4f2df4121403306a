//! The part of a matrix that is kept, and whether it is transposed.

use std::ops::Range;

use super::ReadOptions;
use crate::build::triplets::Triplets;
use crate::descriptor::Operation;
use crate::internal::Part;
use crate::{Entry, Error, FileError, FileErrorKind, Index, Value};

#[derive(Clone, Debug)]
pub(super) struct Selection {
    pub(super) rows: Range<u64>,
    pub(super) cols: Range<u64>,
    pub(super) is_whole: bool,
    operation: Operation,
}

impl Selection {
    pub(super) fn new(shape: (u64, u64), options: &ReadOptions<'_>) -> Result<Self, FileError> {
        let within = |(start, end): (u64, Option<u64>), len| {
            let range = start..end.unwrap_or(len);
            let outside = FileErrorKind::Unsuitable("the range does not lie within the matrix");
            if range.start <= range.end && range.end <= len { Ok(range) } else { Err(outside) }
        };
        let (rows, cols) =
            (within(options.ranges[0], shape.0)?, within(options.ranges[1], shape.1)?);
        let is_whole = rows == (0..shape.0) && cols == (0..shape.1);
        Ok(Self { rows, cols, is_whole, operation: options.operation })
    }

    pub(super) fn is_identity(&self) -> bool {
        self.is_whole && self.operation == Operation::None
    }

    /// Turns the file's (row, column) into the result's, and back.
    pub(super) fn orient<T>(&self, (a, b): (T, T)) -> (T, T) {
        if self.operation == Operation::None { (a, b) } else { (b, a) }
    }

    pub(super) fn shape(&self) -> (u64, u64) {
        self.orient((self.rows.end - self.rows.start, self.cols.end - self.cols.start))
    }

    /// The shape, if `I` and `usize` hold it.
    pub(super) fn shape_for<I: Index>(&self) -> Result<(usize, usize), Error> {
        let size = |len: u64| {
            let len = usize::try_from(len).ok().filter(|len| len.saturating_sub(1) <= I::LIMIT);
            len.ok_or(Error::IndexOverflow)
        };
        Ok((size(self.shape().0)?, size(self.shape().1)?))
    }

    /// Where an entry of the file goes, if it is kept.
    #[inline]
    pub(super) fn place<T: Value>(&self, entry: Entry<T, u64>) -> Option<Entry<T, u64>> {
        (self.rows.contains(&entry.row) && self.cols.contains(&entry.col)).then(|| {
            let (row, col) =
                self.orient((entry.row - self.rows.start, entry.col - self.cols.start));
            Entry { row, col, value: self.conjugated(entry.value) }
        })
    }

    /// Applies the operation to entries that are all kept.
    pub(super) fn apply_operation<T: Value, I: Index>(
        &self,
        entries: Triplets<T, I>,
    ) -> Triplets<T, I> {
        let Triplets { rows, cols, mut values } = entries;
        self.conjugate(&mut values);
        let (rows, cols) = self.orient((rows, cols));
        Triplets { rows, cols, values }
    }

    pub(super) fn conjugate<T: Value>(&self, values: &mut [T]) {
        if T::COMPLEX && self.operation == Operation::ConjugateTranspose {
            values.iter_mut().for_each(|value| *value = self.conjugated(*value));
        }
    }

    #[inline]
    fn conjugated<T: Value>(&self, value: T) -> T {
        match value.parts() {
            (re, im) if T::COMPLEX && self.operation == Operation::ConjugateTranspose => {
                T::from_parts(re, im.negated().unwrap_or(im))
            }
            _ => value,
        }
    }

    /// Gives an error about the result the position that it has in the file.
    pub(super) fn restore(&self, mut cause: Error) -> Error {
        if let Error::Duplicate { row, col } | Error::ValueOverflow { row, col } = &mut cause {
            let (down, across) = self.orient((*row, *col));
            (*row, *col) = (down + self.rows.start as usize, across + self.cols.start as usize);
        }
        cause
    }
}
