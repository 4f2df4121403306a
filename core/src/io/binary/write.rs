//! Writes `rocSPARSEIO` records.

use super::encode::{Encoder, Written};
use super::entries::orient;
use super::order::{SIGNATURE, is_path};
use super::rocsparseio::Tag;
use super::{FileKind, NumberType, Record, WriteError};
use crate::descriptor::{Direction, IndexBase, Order};
use crate::scalar::cast::cast_exactly;
use crate::{AnyPattern, BlockedEllPattern, CooAosPattern};
use crate::{Axis, CompressedPattern, CooPattern, DensePattern, Index, Matrix, Pattern};
use crate::{EllPattern, HybPattern, Storage, Value, matrix::index::shifted};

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

/// How a pattern becomes a record.
pub trait Encode {
    /// Writes the record from its tag on.
    fn encode<T: Value, E>(&self, values: &[T], out: &mut Body<'_, E>) -> Written<E>;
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
        let (shape, values) = (matrix.shape(), matrix.values());
        self.append(name, shape, values, |out| matrix.pattern().encode(values, out))
    }

    /// Appends a dense vector, in the field order that upstream reads.
    ///
    /// # Errors
    /// As [`record`](Self::record).
    pub fn vector<T: Value>(&mut self, name: &str, vector: &[T]) -> Result<(), WriteError<E>> {
        self.append(name, (vector.len(), 1), vector, |body| {
            let (number, out) = (body.number, &mut body.out);
            out.fields(&[Tag::Vector as u64, number as u64, vector.len() as u64])?;
            out.values(number, vector.iter().copied())
        })
    }

    pub(super) fn append<T: Value>(
        &mut self,
        name: &str,
        (rows, cols): (usize, usize),
        values: &[T],
        encode: impl FnOnce(&mut Body<'_, E>) -> Written<E>,
    ) -> Written<E> {
        if !(1..Record::NAME_BYTES).contains(&name.len()) || name.bytes().any(|byte| byte == 0) {
            return Err(WriteError::BadName);
        }
        check_shape((rows, cols))?;
        let is_exact = |&value: &T| cast_exactly::<T, f64>(value).is_some();
        let number = self.number.unwrap_or_else(|| match NumberType::of::<T>() {
            number if number.is_integer() && values.iter().all(is_exact) => NumberType::F64,
            number => number,
        });
        let mut out = Encoder::new(&mut self.sink);
        if !core::mem::replace(&mut self.started, true) {
            out.bytes(FileKind::Rocsparseio.magic())?;
        }
        let has_room = name.len() + SIGNATURE.len() <= Record::NAME_BYTES;
        let signature = if has_room && is_path(name.as_bytes()) { SIGNATURE } else { &[] };
        let field = name.as_bytes().iter().chain(signature).chain(core::iter::repeat(&0));
        out.bytes(field.take(Record::NAME_BYTES))?;
        let shape = (rows as u64, cols as u64);
        let mut body = Body { out, shape, wide: self.wide, base: self.base as u64, number };
        encode(&mut body)?;
        body.out.finish()
    }
}

/// Readers take a record's sizes as `i64`.
pub(super) fn check_shape<E>((rows, cols): (usize, usize)) -> Written<E> {
    i64::try_from(rows.max(cols)).map(drop).map_err(|_| WriteError::TooLarge)
}

/// A record whose name has been written.
#[expect(missing_debug_implementations, reason = "it cannot be named outside this crate")]
pub struct Body<'a, E> {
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

    pub(super) fn values<T: Value>(
        &mut self,
        len: u64,
        values: impl Iterator<Item = T>,
    ) -> Written<E> {
        i64::try_from(len.saturating_mul(self.number.size())).map_err(|_| WriteError::TooLarge)?;
        self.out.fields(&[self.number.size(), len])?;
        self.out.values(self.number, values)
    }

    /// The types and base that end a compressed record's header, and its two index arrays.
    pub(super) fn lanes(
        &mut self,
        (lanes, count): (u64, u64),
        offsets: impl Iterator<Item = usize>,
        indices: impl Iterator<Item = usize>,
    ) -> Written<E> {
        let index = self.index_type();
        let offset = self.type_for((count + self.base).max(self.shape.0).max(self.shape.1));
        self.out.fields(&[offset as u64, index as u64, self.number as u64, self.base])?;
        self.indices(offset, lanes + 1, offsets.map(Some))?;
        self.indices(index, count, indices.map(Some))
    }

    fn coo_header(&mut self, count: usize) -> Written<E> {
        let index = self.index_type() as u64;
        self.out.fields(&[count as u64, index, index, self.number as u64, self.base])
    }

    fn coo_arrays<T: Value>(&mut self, pattern: &impl Pattern, values: &[T]) -> Written<E> {
        let (index, count) = (self.index_type(), pattern.positions().count() as u64);
        self.indices(index, count, pattern.positions().map(|at| Some(at.row)))?;
        self.indices(index, count, pattern.positions().map(|at| Some(at.col)))?;
        self.values(count, pattern.positions().filter_map(|at| values.get(at.value).copied()))
    }

    fn coo<T: Value>(&mut self, pattern: &impl Pattern, values: &[T]) -> Written<E> {
        self.out.fields(&[Tag::Coo as u64, self.shape.0, self.shape.1])?;
        self.coo_header(pattern.positions().count())?;
        self.coo_arrays(pattern, values)
    }

    fn ell_header(&mut self, width: usize) -> Written<E> {
        let index = self.index_type() as u64;
        self.out.fields(&[width as u64, index, self.number as u64, self.base])
    }

    fn ell_arrays<T: Value>(
        &mut self,
        pattern: &EllPattern<impl Storage<Item: Index>>,
        values: &[T],
    ) -> Written<E> {
        let cols = pattern.cols().iter();
        let cols = cols.map(|&col| (col != Index::PADDING).then(|| shifted(col, pattern.base())));
        self.indices(self.index_type(), values.len() as u64, cols.clone())?;
        let padded = cols.zip(values).map(|(col, &value)| col.map_or(T::ZERO, |_| value));
        self.values(values.len() as u64, padded)
    }
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> Encode
    for CompressedPattern<A, O, I>
{
    fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
        let direction = A::orient((Direction::Row, Direction::Column)).0;
        let (shape, count, base) = (body.shape, values.len() as u64, self.base());
        body.out.fields(&[Tag::Csx as u64, direction as u64, shape.0, shape.1, count])?;
        body.lanes(
            (orient(direction, shape).0, count),
            self.offsets().iter().map(|&at| shifted(at, base)),
            self.indices().iter().map(|&at| shifted(at, base)),
        )?;
        body.values(count, values.iter().copied())
    }
}

macro_rules! as_coordinates {
    ($($pattern:ident),+) => {$(
        impl<I: Storage<Item: Index>> Encode for $pattern<I> {
            fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
                body.coo(self, values)
            }
        }
    )+};
}

as_coordinates!(CooPattern, CooAosPattern, BlockedEllPattern);

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> Encode for AnyPattern<O, I> {
    fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
        match self {
            Self::Csr(csr) => csr.encode(values, body),
            Self::Csc(csc) => csc.encode(values, body),
            Self::Ell(ell) => ell.encode(values, body),
            Self::Hyb(hyb) => hyb.encode(values, body),
            Self::Coo(_) | Self::CooAos(_) | Self::BlockedEll(_) => body.coo(self, values),
        }
    }
}

impl<I: Storage<Item: Index>> Encode for EllPattern<I> {
    fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
        body.out.fields(&[Tag::Ell as u64, body.shape.0, body.shape.1])?;
        body.ell_header(self.width())?;
        body.ell_arrays(self, values)
    }
}

impl<I: Storage<Item: Index>> Encode for HybPattern<I> {
    fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
        let (ell, coo) = values.split_at_checked(self.ell().slots()).unwrap_or_default();
        body.out.fields(&[Tag::Hyb as u64, body.shape.0, body.shape.1])?;
        body.coo_header(coo.len())?;
        body.ell_header(self.ell().width())?;
        body.coo_arrays(self.coo(), coo)?;
        body.ell_arrays(self.ell(), ell)
    }
}

impl Encode for DensePattern {
    fn encode<T: Value, E>(&self, values: &[T], body: &mut Body<'_, E>) -> Written<E> {
        let (number, (rows, cols)) = (body.number, body.shape);
        let order = u64::from(self.order() == Order::Column);
        body.out.fields(&[Tag::Dense as u64, order, rows, cols, number as u64])?;
        body.out.values(number, self.positions().filter_map(|at| values.get(at.value).copied()))
    }
}
