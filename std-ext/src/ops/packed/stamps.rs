//! Matrices covered by copies of one small dense shape: a piece of a diagonal, or a square block.
//!
//! A *stamp* is one such copy. It needs one column index for all its values, and reads `x` as a
//! vector. A *slice* is the `H` rows that stamps of height `H` share. With `W` = 1 a stamp is a
//! diagonal, and otherwise a block of `W` columns.

use std::ops::Range;

use super::{Allot, Listing, Operands, Packed};
use crate::internal::blend;
use crate::ops::tasks::{SHARE, cut};
use crate::vector::stream;
use crate::{Error, Scalar};

/// About this many slices decide between the shapes.
const SAMPLED_SLICES: usize = 512;

#[derive(Debug)]
struct Stamps<T, const H: usize, const W: usize> {
    panels: Vec<Range<usize>>,
    /// Where the stamps of each slice start, and where the last ones end.
    offsets: Vec<u32>,
    /// The key of each stamp; see [`Stamps::locate`].
    keys: Vec<u32>,
    /// The values of each stamp, column by column, with zeros where the matrix has no entry.
    values: Vec<[[T; H]; W]>,
    /// A bit for each of those values that is an entry.
    masks: Vec<u16>,
}

/// Covers `a` with the shape that takes the fewest bytes, if that is no more than CSR takes.
pub(super) fn pack<T: Scalar>(
    a: &Listing<T>,
    allot: &mut Allot<'_>,
) -> Result<Option<Box<dyn Packed<T>>>, Error> {
    if a.shape.1.max(a.cols.len()) >= i32::MAX as usize {
        return Ok(None);
    }
    let shapes = [
        Stamps::<T, 8, 1>::candidate(a),
        Stamps::<T, 4, 4>::candidate(a),
        Stamps::<T, 3, 3>::candidate(a),
        Stamps::<T, 2, 2>::candidate(a),
    ];
    match shapes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((bytes, build)) if bytes <= csr_bytes::<T>() => build(a, allot),
        _ => Ok(None),
    }
}

/// The bytes that CSR takes for each entry.
fn csr_bytes<T>() -> f64 {
    (size_of::<T>() + size_of::<u32>()) as f64
}

type Build<T> = fn(&Listing<T>, &mut Allot<'_>) -> Result<Option<Box<dyn Packed<T>>>, Error>;

impl<T: Scalar, const H: usize, const W: usize> Stamps<T, H, W> {
    const BYTES: usize = size_of::<[[T; H]; W]>() + size_of::<u32>();

    /// The key of the stamp that holds an entry, and the entry's column in that stamp. The key is
    /// the stamp's first column plus `H`, since a diagonal may start to the left of the matrix.
    #[inline]
    fn locate(row: usize, col: usize) -> (usize, usize) {
        if W == 1 { (col + H - row % H, 0) } else { (col - col % W + H, col % W) }
    }

    /// How far to the right of its stamp's first column a value stands.
    #[inline(always)]
    fn across(row: usize, col: usize) -> usize {
        if W == 1 { row } else { col }
    }

    fn rows_of(a: &Listing<T>, slice: usize) -> Range<usize> {
        slice * H..a.shape.0.min(slice * H + H)
    }

    /// The bytes for each entry in a sample of the slices, and how to build the whole.
    fn candidate(a: &Listing<T>) -> (f64, Build<T>) {
        let slices = a.shape.0.div_ceil(H);
        let (mut stamps, mut entries, mut keys) = (0, 0, Vec::new());
        for slice in (0..slices).step_by((slices / SAMPLED_SLICES) | 1) {
            keys.clear();
            keys.extend(
                a.entries(Self::rows_of(a, slice)).map(|(row, col, _)| Self::locate(row, col).0),
            );
            entries += keys.len();
            keys.sort_unstable();
            keys.dedup();
            stamps += keys.len();
        }
        let bytes = (stamps * Self::BYTES) as f64 / entries as f64;
        (if entries == 0 { f64::INFINITY } else { bytes }, Self::build)
    }

    fn build(a: &Listing<T>, allot: &mut Allot<'_>) -> Result<Option<Box<dyn Packed<T>>>, Error> {
        // The sample may have misled, so there is room for a little more than CSR and no further.
        let most = (1.25 * csr_bytes::<T>() * a.cols.len() as f64) as usize / Self::BYTES;
        let slices = a.shape.0.div_ceil(H);
        let mut offsets = allot.room(slices + 1)?;
        let (mut keys, mut values, mut masks) =
            (allot.room(most)?, allot.room(most)?, allot.room(most)?);
        // One more than the number of the latest stamp with each key.
        let mut latest = allot.zeros::<u32>(a.shape.1 + H)?;
        offsets.push(0);
        for slice in 0..slices {
            let first = keys.len() as u32;
            for row in Self::rows_of(a, slice) {
                let span = a.span(row..row + 1);
                for (&col, &value) in a.cols[span.clone()].iter().zip(&a.items[span]) {
                    let (key, inner) = Self::locate(row, col as usize);
                    if latest[key] <= first {
                        if keys.len() == most {
                            return Ok(None);
                        }
                        keys.push(key as u32);
                        values.push([[T::ZERO; H]; W]);
                        masks.push(0_u16);
                        latest[key] = keys.len() as u32;
                    }
                    let stamp = latest[key] as usize - 1;
                    values[stamp][inner][row % H] += value;
                    masks[stamp] |= 1 << (inner * H + row % H);
                }
            }
            offsets.push(keys.len() as u32);
        }
        let shares = cut(slices, SHARE, |slice| (offsets[slice] as usize * W + slice) * H);
        let panels = shares.iter().map(|slices| slices.start * H..a.shape.0.min(slices.end * H));
        Ok(Some(Box::new(Self { panels: panels.collect(), offsets, keys, values, masks })))
    }

    /// The sums of one slice, with its zeros multiplied too. `None` if one of them may have met a
    /// number that is not finite, or if a stamp reaches past `x`.
    #[inline(always)]
    fn sums(&self, stamps: Range<usize>, x: &[T]) -> Option<[T; H]> {
        let mut sums = [[T::ZERO; H]; W];
        for (&key, values) in self.keys[stamps.clone()].iter().zip(&self.values[stamps]) {
            for line in (0..size_of_val(values)).step_by(64) {
                stream(values.as_ptr().wrapping_byte_add(line));
            }
            let x: &[T; H] = x.get((key as usize).wrapping_sub(H)..)?.first_chunk()?;
            if W == 1 {
                stream(x);
            }
            for col in 0..W {
                for row in 0..H {
                    sums[col][row] += values[col][row] * x[Self::across(row, col)];
                }
            }
        }
        let sums: [T; H] =
            std::array::from_fn(|row| (1..W).fold(sums[0][row], |sum, col| sum + sums[col][row]));
        #[allow(clippy::eq_op, reason = "this is how a `Scalar` shows NaN")]
        sums.iter().fold(true, |all, sum| all & (sum == sum)).then_some(sums)
    }

    /// The same sums, of the entries alone.
    #[cold]
    fn careful_sums(&self, stamps: Range<usize>, x: &[T]) -> [T; H] {
        let mut sums = [T::ZERO; H];
        for stamp in stamps {
            for bit in (0..W * H).filter(|bit| self.masks[stamp] >> bit & 1 == 1) {
                let (row, col) = (bit % H, bit / H);
                let x = x[self.keys[stamp] as usize + Self::across(row, col) - H];
                sums[row] += self.values[stamp][col][row] * x;
            }
        }
        sums
    }
}

impl<T: Scalar, const H: usize, const W: usize> Packed<T> for Stamps<T, H, W> {
    fn name(&self) -> &'static str {
        if W == 1 { "diagonals" } else { "blocks" }
    }

    fn panels(&self) -> &[Range<usize>] {
        &self.panels
    }

    fn multiply(&self, panel: usize, operands: Operands<'_, T>, y: &mut [T]) {
        let Operands { alpha, x, beta, vectors } = operands;
        let ends = self.offsets[self.panels[panel].start / H..].array_windows();
        let mut slices = ends.map(|&[from, to]| from as usize..to as usize);
        let (whole, last) = y.as_chunks_mut::<H>();
        vectors.run(
            #[inline(always)]
            || {
                for (y, stamps) in whole.iter_mut().zip(&mut slices) {
                    let Some(sums) = self.sums(stamps.clone(), x) else {
                        store(alpha, self.careful_sums(stamps, x), beta, y);
                        continue;
                    };
                    stream(y);
                    store(alpha, sums, beta, y);
                }
            },
        );
        if let Some(stamps) = slices.next().filter(|_| !last.is_empty()) {
            store(alpha, self.careful_sums(stamps, x), beta, last);
        }
    }
}

#[inline(always)]
fn store<T: Scalar, const H: usize>(alpha: T, sums: [T; H], beta: T, y: &mut [T]) {
    y.iter_mut().zip(sums).for_each(|(y, sum)| *y = blend(alpha, sum, beta, *y));
}
