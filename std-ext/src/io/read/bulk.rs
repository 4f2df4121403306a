//! Loads stored CSR or CSC at the speed of a copy, when it is stored the way it is wanted.
//!
//! Whatever is not plainly right is left to the entry-by-entry reader, which sorts it or says
//! what is wrong.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Selection;
use crate::analysis::lanes_ascend;
use crate::binary::NumberType;
use crate::build::assemble::Compressed;
use crate::descriptor::IndexBase;
use crate::io::source::plain_file::PlainFile;
use crate::io::source::stored_arrays::{StoredArray, StoredArrays};
use crate::runtime::memory::{bytes_of, zeros};
use crate::runtime::vector::Vectors;
use crate::{Axis, Complex, CompressedPattern, FileError, Index, Matrix, Settings, Value};

/// The elements that are read at once, which stay in the cache until they are converted.
const CHUNK: usize = 16 << 10;
/// The elements that one thread takes at once, which fill huge pages of their own.
const SHARE: usize = 64 * CHUNK;

pub(super) fn load<A: Axis, O: Index, I: Index, T: Value>(
    stored: &StoredArrays,
    selection: &Selection,
    settings: &Settings,
) -> Result<Option<Compressed<A, O, I, T>>, FileError> {
    let [offsets, indices, values] = &stored.arrays;
    let (shape, base) = (selection.shape_for::<I>()?, stored.base);
    // Which of the file's axes becomes the lanes of the result, and which the indices.
    let rows = (true, &selection.rows, stored.shape.0);
    let cols = (false, &selection.cols, stored.shape.1);
    let ((is_by_rows, lanes, _), (_, across, width)) = A::orient(selection.orient((rows, cols)));
    let is_as_stored = is_by_rows == stored.is_by_rows && *across == (0..width);
    if !is_as_stored || (values.number.is_complex() && !T::COMPLEX) {
        return Ok(None);
    }

    let offset = |lane: u64| {
        let mut found = [0u64];
        let read = copy_indices(offsets, lane, base, indices.len + 1, &mut found, settings);
        read.then_some(found[0])
    };
    let Some((first, end)) = offset(lanes.start).zip(offset(lanes.end)) else { return Ok(None) };
    let is_anchored =
        (lanes.start > 0 || first == 0) && (lanes.end + 1 < offsets.len || end == indices.len);
    let len = end.checked_sub(first).filter(|&len| is_anchored && len <= O::LIMIT as u64);
    let Some(len) = len else { return Ok(None) };
    let ends = A::orient(shape).0.saturating_add(1);
    settings.check_memory(bytes_of::<O>(ends as u64) + bytes_of::<I>(len) + bytes_of::<T>(len))?;

    let (mut to_offsets, mut to_indices) = (zeros::<O>(ends)?, zeros::<I>(len as usize)?);
    let is_sorted =
        copy_indices(offsets, lanes.start, base + first as i64, len + 1, &mut to_offsets, settings)
            && (to_offsets[0].to_usize(), to_offsets[ends - 1].to_usize()) == (0, len as usize)
            && to_offsets.is_sorted()
            && copy_indices(indices, first, base, width, &mut to_indices, settings)
            && lanes_ascend(&to_indices, &to_offsets[1..], Vectors::of(settings));
    if !is_sorted {
        return Ok(None);
    }
    let mut to_values = zeros(len as usize)?;
    let is_copied = match as_bytes_if_same_type(&mut to_values, values.number) {
        Some(bytes) => {
            copy_bytes(&values.file, values.start + first * values.number.size(), bytes, settings)
        }
        None => copy_values(values, first, &mut to_values, settings),
    };
    if !is_copied {
        return Ok(None);
    }
    selection.conjugate(&mut to_values);
    let pattern = CompressedPattern::assume_valid(shape, IndexBase::Zero, to_offsets, to_indices);
    Ok(Some(Matrix::new(pattern, to_values)?))
}

/// Whether each integer from position `first` on, less `base`, is below `limit`.
fn copy_indices<I: Index>(
    array: &StoredArray,
    first: u64,
    base: i64,
    limit: u64,
    out: &mut [I],
    settings: &Settings,
) -> bool {
    // In 32 bits the check vectorises on every processor.
    let narrow =
        i32::try_from(base).map(|base| (base, limit.min((i32::MAX - base) as u64 + 1) as u32));
    copy(array, first, out, settings, &|bytes, out| match (array.number, narrow) {
        (NumberType::I32, Ok((base, limit))) => Vectors::of(settings).run(
            #[inline(always)]
            || {
                convert(bytes, out, |bytes| {
                    let index = i32::from_le_bytes(bytes).wrapping_sub(base) as u32;
                    (I::truncate(index as usize), index < limit)
                })
            },
        ),
        (NumberType::I64, _) => convert(bytes, out, |bytes| {
            let index = i64::from_le_bytes(bytes).wrapping_sub(base) as u64;
            (I::truncate(index as usize), index < limit)
        }),
        _ => false,
    })
}

/// The memory of real values that need no conversion from `stored`.
fn as_bytes_if_same_type(values: &mut dyn Any, stored: NumberType) -> Option<&mut [u8]> {
    match stored {
        _ if cfg!(target_endian = "big") => None,
        NumberType::F32 => Some(bytemuck::cast_slice_mut(values.downcast_mut::<Vec<f32>>()?)),
        NumberType::F64 => Some(bytemuck::cast_slice_mut(values.downcast_mut::<Vec<f64>>()?)),
        _ => None,
    }
}

fn copy_bytes(file: &PlainFile, start: u64, out: &mut [u8], settings: &Settings) -> bool {
    const BYTES: usize = SHARE * size_of::<f64>();
    let fill = |(share, out)| file.fill_from(start + (share * BYTES) as u64, out).is_ok();
    settings.pool.map(out.chunks_mut(BYTES).enumerate(), fill).into_iter().all(|is_read| is_read)
}

/// Whether `T` holds each value from position `first` on.
fn copy_values<T: Value>(
    array: &StoredArray,
    first: u64,
    out: &mut [T],
    settings: &Settings,
) -> bool {
    fn cast_or_zero<T: Value>(stored: impl Value) -> (T, bool) {
        stored.cast().map_or((T::ZERO, false), |value| (value, true))
    }
    copy(array, first, out, settings, &|bytes, out| match array.number {
        NumberType::I32 => convert(bytes, out, |bytes| cast_or_zero(i32::from_le_bytes(bytes))),
        NumberType::I64 => convert(bytes, out, |bytes| cast_or_zero(i64::from_le_bytes(bytes))),
        NumberType::F32 => convert(bytes, out, |bytes| cast_or_zero(f32::from_le_bytes(bytes))),
        NumberType::F64 => convert(bytes, out, |bytes| cast_or_zero(f64::from_le_bytes(bytes))),
        NumberType::ComplexF32 => convert(bytes, out, |bytes| {
            let bits = u64::from_le_bytes(bytes);
            cast_or_zero(Complex::new(
                f32::from_bits(bits as u32),
                f32::from_bits((bits >> 32) as u32),
            ))
        }),
        NumberType::ComplexF64 => convert(bytes, out, |bytes| {
            let bits = u128::from_le_bytes(bytes);
            cast_or_zero(Complex::new(
                f64::from_bits(bits as u64),
                f64::from_bits((bits >> 64) as u64),
            ))
        }),
        _ => false,
    })
}

/// It has no early exit, so that it vectorises.
#[inline(always)]
fn convert<const N: usize, E>(
    bytes: &[u8],
    out: &mut [E],
    one: impl Fn([u8; N]) -> (E, bool),
) -> bool {
    out.iter_mut().zip(bytes.as_chunks().0).fold(true, |all, (to, &bytes)| {
        let is_right;
        (*to, is_right) = one(bytes);
        all & is_right
    })
}

type Convert<'a, E> = dyn Fn(&[u8], &mut [E]) -> bool + Sync + 'a;

fn copy<E: Send>(
    array: &StoredArray,
    first: u64,
    out: &mut [E],
    settings: &Settings,
    convert: &Convert<'_, E>,
) -> bool {
    let (size, is_right) = (array.number.size(), AtomicBool::new(true));
    settings.pool.for_each(out.chunks_mut(SHARE).enumerate(), |(share, out)| {
        let mut buffer = Vec::new();
        let offsets = (array.start + (first + (share * SHARE) as u64) * size..)
            .step_by(CHUNK * size as usize);
        let all = out.chunks_mut(CHUNK).zip(offsets).all(|(out, offset)| {
            buffer.resize(out.len() * size as usize, 0);
            array.file.fill_from(offset, &mut buffer).is_ok() && convert(&buffer, out)
        });
        is_right.fetch_and(all, Relaxed);
    });
    is_right.into_inner()
}
