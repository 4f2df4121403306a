//! Typed arrays within a file, and the cursor that finds them.

use core::fmt;

use super::{Cause, Error, Medium};
use crate::scalar::cast::Cast;
use crate::{Complex, Value};

/// The type of the numbers in one array of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum NumberType {
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// Two `f32`.
    ComplexF32,
    /// Two `f64`.
    ComplexF64,
}

impl NumberType {
    /// In the order of `rocSPARSEIO`'s tags, which is also that of the variants.
    pub(super) const ALL: [Self; 6] =
        [Self::I32, Self::I64, Self::F32, Self::F64, Self::ComplexF32, Self::ComplexF64];

    /// The narrowest that holds every `T`, or for `u64` as many as any does.
    pub const fn of<T: Value>() -> Self {
        let size = size_of::<T::Part>();
        match (T::COMPLEX, T::Part::FLOAT) {
            (true, _) if size == 4 => Self::ComplexF32,
            (true, _) => Self::ComplexF64,
            (_, true) if size == 4 => Self::F32,
            (_, true) => Self::F64,
            _ if size < 4 || (size == 4 && T::Part::SIGNED) => Self::I32,
            _ => Self::I64,
        }
    }

    /// The size of one number in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 | Self::ComplexF32 => 8,
            Self::ComplexF64 => 16,
        }
    }

    /// Whether this is `I32` or `I64`.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::I64)
    }

    /// Whether there is an imaginary part.
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::ComplexF32 | Self::ComplexF64)
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::ComplexF32 => "complex f32",
            Self::ComplexF64 => "complex f64",
        })
    }
}

/// Where an array lies. It is known to end within its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The offset of its first byte.
    pub start: u64,
    /// The number of elements.
    pub len: u64,
    /// Their type.
    pub number: NumberType,
}

impl Span {
    #[inline]
    pub(super) const fn offset(&self, position: u64) -> u64 {
        self.start + position * self.number.size()
    }

    #[inline]
    pub(super) fn integer(&self, medium: &mut impl Medium, position: u64) -> Result<i64, Error> {
        let at = self.offset(position);
        match self.number {
            NumberType::I32 => read(medium, at).map(|bytes| i32::from_le_bytes(bytes).into()),
            _ => read(medium, at).map(i64::from_le_bytes),
        }
    }

    /// An index into `limit` rows or columns, counted from zero.
    #[inline]
    pub(super) fn index(
        &self,
        medium: &mut impl Medium,
        position: u64,
        (base, limit): (u64, u64),
    ) -> Result<u64, Error> {
        let value = self.integer(medium, position)?;
        let index = u64::try_from(value).ok().and_then(|index| index.checked_sub(base));
        let outside = Cause::BadIndex { value, limit }.at(self.offset(position));
        index.filter(|&index| index < limit).ok_or(outside)
    }

    #[inline]
    pub(super) fn value<T: Value>(
        &self,
        medium: &mut impl Medium,
        position: u64,
    ) -> Result<T, Error> {
        let at = self.offset(position);
        let value = match self.number {
            NumberType::I32 | NumberType::I64 => self.integer(medium, position)?.cast(),
            NumberType::F32 => f32::from_le_bytes(read(medium, at)?).cast(),
            NumberType::F64 => f64::from_le_bytes(read(medium, at)?).cast(),
            NumberType::ComplexF32 => {
                let [re, im] = [read(medium, at)?, read(medium, at + 4)?].map(f32::from_le_bytes);
                Complex::new(re, im).cast()
            }
            NumberType::ComplexF64 => {
                let [re, im] = [read(medium, at)?, read(medium, at + 8)?].map(f64::from_le_bytes);
                Complex::new(re, im).cast()
            }
        };
        value.ok_or(Cause::Unrepresentable { target: T::NAME }.at(at))
    }
}

#[inline]
fn read<const N: usize>(medium: &mut impl Medium, offset: u64) -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    if medium.read_at(offset, &mut bytes) { Ok(bytes) } else { Err(Cause::Unreadable.at(offset)) }
}

/// Walks through headers, and over arrays, without leaving the file.
pub(super) struct Cursor<'a> {
    pub(super) medium: &'a mut dyn Medium,
    pub(super) offset: u64,
}

impl Cursor<'_> {
    pub(super) fn left(&self) -> u64 {
        self.medium.size().saturating_sub(self.offset)
    }

    /// Steps over `needed` bytes, and returns where they start.
    pub(super) fn skip(&mut self, needed: u64) -> Result<u64, Error> {
        let (start, left) = (self.offset, self.left());
        if needed > left {
            return Err(Cause::Truncated { needed, left }.at(start));
        }
        self.offset += needed;
        Ok(start)
    }

    pub(super) fn array(&mut self, number: NumberType, len: u64) -> Result<Span, Error> {
        Ok(Span { start: self.skip(len.saturating_mul(number.size()))?, len, number })
    }

    /// Reads an integer, and gives what `meaning` makes of it.
    pub(super) fn field<R>(
        &mut self,
        number: NumberType,
        name: &'static str,
        meaning: impl FnOnce(u64) -> Option<R>,
    ) -> Result<R, Error> {
        let span = self.array(number, 1)?;
        let value = span.integer(&mut self.medium, 0)?;
        let bad = Cause::BadField { name, value }.at(span.start);
        u64::try_from(value).ok().and_then(meaning).ok_or(bad)
    }
}
