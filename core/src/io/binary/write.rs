//! Writes `rocSPARSEIO` records.

use core::ops::Range;

use super::encode::{Encoder, NO_SLOT, Values, Written};
use super::entries::orient;
use super::order::{SIGNATURE, is_path};
use super::rocsparseio::Tag;
use super::{FileKind, NumberType, Record, WriteError};
use crate::descriptor::{Direction, IndexBase, Order};
use crate::{AnyPattern, CooPattern, DensePattern, EllPattern, Index, Matrix, Pattern};
use crate::{Storage, Structure, Value};

/// Writes a `rocSPARSEIO` file, record by record, to a sink of bytes.
///
/// Floats keep their type. Integers become `f64` if that holds each exactly, because rocSPARSE and
/// rocALUTION load a record of integers as garbage, and otherwise `i64`. Indices count from zero
/// and take 32 bits where they fit. The options overrule all this.
#[derive(Debug)]
#[must_use]
pub struct Writer<S> {
    sink: S,
    started: bool,
    wide: bool,
    base: IndexBase,
    number: Option<NumberType>,
}

impl<E, S: FnMut(&[u8]) -> Result<(), E>> Writer<S> {
    /// A writer that has written nothing yet.
    pub const fn new(sink: S) -> Self {
        Self { sink, started: false, wide: false, base: IndexBase::Zero, number: None }
    }

    /// Gives every offset and index 64 bits.
    pub fn wide_indices(self, wide: bool) -> Self {
        Self { wide, ..self }
    }

    /// The index base in the file, whatever that of the matrix.
    pub fn base(self, base: IndexBase) -> Self {
        Self { base, ..self }
    }

    /// Stores values as this type. Floats round, but an integer that would is an error.
    pub fn value_type(self, number: NumberType) -> Self {
        Self { number: Some(number), ..self }
    }

    /// Appends `matrix` in its own format, or as COO if no kind of record has that.
    ///
    /// # Errors
    /// The sink fails, `name` is unfit, or a value does not fit the file's type.
    pub fn record(
        &mut self,
        name: &str,
        matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    ) -> Result<(), WriteError<E>> {
        let mut body = self.begin(name, matrix.shape(), &matrix.values())?;
        match matrix.pattern().structure() {
            Structure::Dense(pattern) => body.dense(pattern, &matrix.values()),
            Structure::Sparse(pattern) => body.sparse(pattern, &matrix.values()),
        }?;
        body.out.finish()
    }

    /// Appends a dense vector, in the field order that upstream reads.
    ///
    /// # Errors
    /// As [`record`](Self::record).
    pub fn vector<T: Value>(&mut self, name: &str, vector: &[T]) -> Result<(), WriteError<E>> {
        let Body { mut out, number, .. } = self.begin(name, (vector.len(), 1), &vector)?;
        out.fields(&[Tag::Vector as u64, number as u64, vector.len() as u64])?;
        vector.encode(0..vector.len(), number, &mut out)?;
        out.finish()
    }

    /// Writes the name of a record.
    pub(super) fn begin(
        &mut self,
        name: &str,
        (rows, cols): (usize, usize),
        values: &dyn Values<E>,
    ) -> Result<Body<'_, E>, WriteError<E>> {
        if !(1..Record::NAME_BYTES).contains(&name.len()) || name.bytes().any(|byte| byte == 0) {
            return Err(WriteError::BadName);
        }
        check_shape((rows, cols))?;
        let number = self.number.unwrap_or_else(|| values.natural_type());
        let mut out = Encoder::new(&mut self.sink);
        if !core::mem::replace(&mut self.started, true) {
            out.bytes(FileKind::Rocsparseio.magic())?;
        }
        let has_room = name.len() + SIGNATURE.len() <= Record::NAME_BYTES;
        let signature = if has_room && is_path(name.as_bytes()) { SIGNATURE } else { &[] };
        let field = name.as_bytes().iter().chain(signature).chain(core::iter::repeat(&0));
        out.bytes(field.take(Record::NAME_BYTES))?;
        let shape = (rows as u64, cols as u64);
        Ok(Body { out, shape, wide: self.wide, base: self.base as u64, number })
    }
}

/// Readers take a record's sizes as `i64`.
pub(super) fn check_shape<E>((rows, cols): (usize, usize)) -> Written<E> {
    i64::try_from(rows.max(cols)).map(drop).map_err(|_| WriteError::TooLarge)
}

/// A record whose name has been written.
pub(super) struct Body<'a, E> {
    pub(super) out: Encoder<'a, E>,
    pub(super) shape: (u64, u64),
    pub(super) base: u64,
    wide: bool,
    pub(super) number: NumberType,
}

impl<E> Body<'_, E> {
    fn type_for(&self, largest: u64) -> NumberType {
        if self.wide { NumberType::I64 } else { NumberType::for_indices(largest) }
    }

    pub(super) fn index_type(&self) -> NumberType {
        self.type_for(self.shape.0.max(self.shape.1))
    }

    /// An array of zero-based indices, where `None` is padding.
    fn indices(
        &mut self,
        number: NumberType,
        len: u64,
        indices: impl Iterator<Item = Option<usize>>,
    ) -> Written<E> {
        let base = self.base;
        self.out.fields(&[number.size(), len])?;
        self.out.integers(number, indices.map(|at| at.map_or(-1, |at| (at as u64 + base) as i64)))
    }

    /// An array of indices that count from `base`.
    fn stored_indices<I: Index>(
        &mut self,
        number: NumberType,
        indices: &[I],
        base: IndexBase,
    ) -> Written<E> {
        self.indices(
            number,
            indices.len() as u64,
            indices.iter().map(|&at| Some(at.to_zero_based(base))),
        )
    }

    /// What comes before an array of `len` values.
    fn values_header(&mut self, len: u64) -> Written<E> {
        i64::try_from(len.saturating_mul(self.number.size())).map_err(|_| WriteError::TooLarge)?;
        self.out.fields(&[self.number.size(), len])
    }

    fn values(&mut self, values: &dyn Values<E>, slots: Range<usize>) -> Written<E> {
        self.values_header(slots.len() as u64)?;
        values.encode(slots, self.number, &mut self.out)
    }

    /// An array of the values in `len` slots, of which any may be [`NO_SLOT`].
    pub(super) fn gathered_values(
        &mut self,
        values: &dyn Values<E>,
        len: u64,
        slots: &mut dyn Iterator<Item = usize>,
    ) -> Written<E> {
        self.values_header(len)?;
        values.gather(slots, self.number, &mut self.out)
    }

    /// Ends the header of a compressed record, and gives the types of its offsets and indices.
    fn compressed_types(&mut self, count: u64) -> Result<[NumberType; 2], WriteError<E>> {
        let index = self.index_type();
        let offset = self.type_for((count + self.base).max(self.shape.0).max(self.shape.1));
        self.out.fields(&[offset as u64, index as u64, self.number as u64, self.base])?;
        Ok([offset, index])
    }

    /// The end of a compressed record's header, and its two index arrays.
    pub(super) fn lanes(
        &mut self,
        (lanes, count): (u64, u64),
        offsets: impl Iterator<Item = usize>,
        indices: impl Iterator<Item = usize>,
    ) -> Written<E> {
        let [offset, index] = self.compressed_types(count)?;
        self.indices(offset, lanes + 1, offsets.map(Some))?;
        self.indices(index, count, indices.map(Some))
    }
}

/// Each format's record, from its tag on.
impl<E> Body<'_, E> {
    fn dense(&mut self, pattern: DensePattern, values: &dyn Values<E>) -> Written<E> {
        let (number, (rows, cols)) = (self.number, self.shape);
        let is_by_column = pattern.order() == Order::Column;
        self.out.fields(&[Tag::Dense as u64, is_by_column.into(), rows, cols, number as u64])?;
        let direction = if is_by_column { Direction::Column } else { Direction::Row };
        let (lanes, width) = orient(direction, pattern.shape());
        (0..if width == 0 { 0 } else { lanes }).try_for_each(|lane| {
            let start = lane * pattern.leading();
            values.encode(start..start + width, number, &mut self.out)
        })
    }

    #[inline]
    fn sparse<O: Index, I: Index>(
        &mut self,
        pattern: AnyPattern<&[O], &[I]>,
        values: &dyn Values<E>,
    ) -> Written<E> {
        match pattern {
            AnyPattern::Csr(p) => {
                self.compressed(Direction::Row, p.into_arrays(), p.base(), values)
            }
            AnyPattern::Csc(p) => {
                self.compressed(Direction::Column, p.into_arrays(), p.base(), values)
            }
            AnyPattern::Coo(coo) => {
                self.start(Tag::Coo)?;
                self.coo_header(coo.slots())?;
                self.coo_arrays(coo, values, 0)
            }
            AnyPattern::CooAos(coo) => self.as_coo(coo, values),
            AnyPattern::BlockedEll(ell) => self.as_coo(ell, values),
            AnyPattern::Ell(ell) => {
                self.start(Tag::Ell)?;
                self.ell_header(ell.width())?;
                self.ell_arrays(ell, values)
            }
            AnyPattern::Hyb(hyb) => {
                self.start(Tag::Hyb)?;
                self.coo_header(hyb.coo().slots())?;
                self.ell_header(hyb.ell().width())?;
                self.coo_arrays(*hyb.coo(), values, hyb.ell().slots())?;
                self.ell_arrays(*hyb.ell(), values)
            }
        }
    }

    fn start(&mut self, tag: Tag) -> Written<E> {
        self.out.fields(&[tag as u64, self.shape.0, self.shape.1])
    }

    fn compressed<O: Index, I: Index>(
        &mut self,
        direction: Direction,
        (offsets, indices): (&[O], &[I]),
        base: IndexBase,
        values: &dyn Values<E>,
    ) -> Written<E> {
        let ((rows, cols), count) = (self.shape, indices.len() as u64);
        self.out.fields(&[Tag::Csx as u64, direction as u64, rows, cols, count])?;
        let [offset, index] = self.compressed_types(count)?;
        self.stored_indices(offset, offsets, base)?;
        self.stored_indices(index, indices, base)?;
        self.values(values, 0..indices.len())
    }

    fn coo_header(&mut self, count: usize) -> Written<E> {
        let index = self.index_type() as u64;
        self.out.fields(&[count as u64, index, index, self.number as u64, self.base])
    }

    /// The pattern's values start at slot `first`.
    fn coo_arrays<I: Index>(
        &mut self,
        pattern: CooPattern<&[I]>,
        values: &dyn Values<E>,
        first: usize,
    ) -> Written<E> {
        self.stored_indices(self.index_type(), pattern.rows(), pattern.base())?;
        self.stored_indices(self.index_type(), pattern.cols(), pattern.base())?;
        self.values(values, first..first + pattern.slots())
    }

    /// Lists the entries of a format that has no record of its own.
    fn as_coo(&mut self, pattern: impl Pattern, values: &dyn Values<E>) -> Written<E> {
        let (index, count) = (self.index_type(), pattern.positions().count());
        self.start(Tag::Coo)?;
        self.coo_header(count)?;
        for is_row in [true, false] {
            let indices = pattern.positions().map(|at| Some(if is_row { at.row } else { at.col }));
            self.indices(index, count as u64, indices)?;
        }
        self.gathered_values(values, count as u64, &mut pattern.positions().map(|at| at.value))
    }

    fn ell_header(&mut self, width: usize) -> Written<E> {
        let index = self.index_type() as u64;
        self.out.fields(&[width as u64, index, self.number as u64, self.base])
    }

    fn ell_arrays<I: Index>(
        &mut self,
        pattern: EllPattern<&[I]>,
        values: &dyn Values<E>,
    ) -> Written<E> {
        let (cols, len) = (pattern.cols().iter(), pattern.slots() as u64);
        let cols = cols.map(|&col| (col != I::PADDING).then(|| col.to_zero_based(pattern.base())));
        self.indices(self.index_type(), len, cols.clone())?;
        let mut slots = cols.enumerate().map(|(slot, col)| col.map_or(NO_SLOT, |_| slot));
        self.gathered_values(values, len, &mut slots)
    }
}
