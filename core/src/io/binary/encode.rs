//! Turns numbers into little-endian bytes, and hands them to a sink in pieces.

use core::ops::Range;

use super::{NumberType, WriteError};
use crate::{Complex, Value};

pub(super) type Written<E> = Result<(), WriteError<E>>;

impl NumberType {
    /// The narrowest type for offsets or indices up to `largest`.
    pub(super) const fn for_indices(largest: u64) -> Self {
        if largest <= i32::MAX as u64 { Self::I32 } else { Self::I64 }
    }
}

/// Gathers bytes, so that the sink is called for hundreds at a time.
pub(super) struct Encoder<'a, E> {
    sink: &'a mut dyn FnMut(&[u8]) -> Result<(), E>,
    buffer: [u8; 256],
    filled: usize,
}

impl<'a, E> Encoder<'a, E> {
    pub(super) fn new(sink: &'a mut dyn FnMut(&[u8]) -> Result<(), E>) -> Self {
        Self { sink, buffer: [0; 256], filled: 0 }
    }

    pub(super) fn finish(mut self) -> Written<E> {
        self.flush()
    }

    fn flush(&mut self) -> Written<E> {
        let filled = core::mem::take(&mut self.filled);
        (self.sink)(self.buffer.get(..filled).unwrap_or_default()).map_err(WriteError::Sink)
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Written<E> {
        if self.filled + N > self.buffer.len() {
            self.flush()?;
        }
        if let Some(room) = self.buffer.get_mut(self.filled..).and_then(|r| r.first_chunk_mut()) {
            *room = bytes;
            self.filled += N;
        }
        Ok(())
    }

    pub(super) fn bytes<'b>(&mut self, bytes: impl IntoIterator<Item = &'b u8>) -> Written<E> {
        bytes.into_iter().try_for_each(|&byte| self.put([byte]))
    }

    /// The fields of a `rocSPARSEIO` header.
    pub(super) fn fields(&mut self, fields: &[u64]) -> Written<E> {
        fields.iter().try_for_each(|field| self.put(field.to_le_bytes()))
    }

    /// Offsets or indices that are known to fit `number`.
    pub(super) fn integers(
        &mut self,
        number: NumberType,
        integers: impl IntoIterator<Item = i64>,
    ) -> Written<E> {
        let mut integers = integers.into_iter();
        match number {
            NumberType::I32 => integers.try_for_each(|at| self.put((at as i32).to_le_bytes())),
            _ => integers.try_for_each(|at| self.put(at.to_le_bytes())),
        }
    }

    pub(super) fn values<T: Value>(
        &mut self,
        number: NumberType,
        mut values: impl Iterator<Item = T>,
    ) -> Written<E> {
        values.try_for_each(|value| match number {
            NumberType::I32 => self.put(exactly::<_, i32, _>(value)?.to_le_bytes()),
            NumberType::I64 => self.put(exactly::<_, i64, _>(value)?.to_le_bytes()),
            NumberType::F32 => self.put(exactly::<_, f32, _>(value)?.to_le_bytes()),
            NumberType::F64 => self.put(exactly::<_, f64, _>(value)?.to_le_bytes()),
            NumberType::ComplexF32 => {
                let Complex::<f32> { re, im } = exactly(value)?;
                self.put(re.to_le_bytes()).and_then(|()| self.put(im.to_le_bytes()))
            }
            NumberType::ComplexF64 => {
                let Complex::<f64> { re, im } = exactly(value)?;
                self.put(re.to_le_bytes()).and_then(|()| self.put(im.to_le_bytes()))
            }
        })
    }
}

/// A value array without its type, so that the rest of a writer is compiled once for all types.
pub(super) trait Values<E> {
    /// The type that a record gets unless another is asked for.
    fn natural_type(&self) -> NumberType;

    /// Writes the values in a range of slots.
    fn encode(
        &self,
        slots: Range<usize>,
        number: NumberType,
        out: &mut Encoder<'_, E>,
    ) -> Written<E>;

    /// Writes the value in each of `slots`, or zero for [`NO_SLOT`].
    fn gather(
        &self,
        slots: &mut dyn Iterator<Item = usize>,
        number: NumberType,
        out: &mut Encoder<'_, E>,
    ) -> Written<E>;
}

/// Stands for padding, whose value is never read.
pub(super) const NO_SLOT: usize = usize::MAX;

impl<T: Value, E> Values<E> for &[T] {
    fn natural_type(&self) -> NumberType {
        let is_exact = |value: &T| value.cast_exactly::<f64>().is_some();
        match NumberType::of::<T>() {
            number if number.is_integer() && self.iter().all(is_exact) => NumberType::F64,
            number => number,
        }
    }

    fn encode(
        &self,
        slots: Range<usize>,
        number: NumberType,
        out: &mut Encoder<'_, E>,
    ) -> Written<E> {
        out.values(number, self.get(slots).unwrap_or_default().iter().copied())
    }

    fn gather(
        &self,
        slots: &mut dyn Iterator<Item = usize>,
        number: NumberType,
        out: &mut Encoder<'_, E>,
    ) -> Written<E> {
        out.values(number, slots.map(|slot| self.get(slot).copied().unwrap_or(T::ZERO)))
    }
}

#[inline]
fn exactly<S: Value, T: Value, E>(value: S) -> Result<T, WriteError<E>> {
    value.cast_exactly().ok_or(WriteError::Inexact(NumberType::of::<T>()))
}
