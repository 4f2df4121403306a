//! Finds the lines of plain text, then converts their words a column at a time.
//!
//! No kernel branches on the length of a word, and none reports an error: what it cannot prove
//! plain, it leaves to the grammar. A word ends at the first byte that is no greater than a space.

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
mod avx2;
#[cfg(avx512_kernels)]
#[clippy::msrv = "1.89"]
mod avx512;
#[cfg(all(feature = "simd", target_arch = "aarch64"))]
mod neon;
mod portable;
#[cfg(all(feature = "simd", target_arch = "x86_64"))]
mod powers;
#[cfg(test)]
mod tests;

pub(super) use portable::{skip_blanks, word_at};

use crate::Simd;

/// The longest text that is scanned at once, so that all of it stays in the first-level cache.
pub(super) const PIECE: usize = 8 << 10;
/// Columns are converted in groups of this many lines.
pub(super) const GROUP: usize = 16;
/// Positions are taken modulo this, which stands in for a bounds check.
const SPAN: usize = 2 * PIECE;
/// The positions that the scan of 64 bytes may store, three at a time.
const ROOM: usize = 66;
/// The bytes of a [`Window`].
pub(super) const WINDOW: usize = SPAN + 256;

/// Text that starts with a newline, and whatever follows it.
pub(super) type Window = [u8; WINDOW];
/// The positions of newlines. If lines are very short, a scan stops when it is full.
pub(super) type Newlines = [u32; MOST_NEWLINES];
pub(super) const MOST_NEWLINES: usize = PIECE / 8 + ROOM;

/// What a scan finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ScanCounts {
    pub(super) newlines: usize,
    /// Whether any other byte is a control character, or beyond ASCII.
    pub(super) has_unusual_bytes: bool,
}

/// One word of each line, for whole groups of lines.
pub(super) struct Column<'a> {
    pub(super) window: &'a Window,
    pub(super) starts: &'a [u32],
    /// Where a kernel notes the position just past each word that it converts.
    pub(super) ends: &'a mut [u32],
}

/// The kernels for a level of instructions that the processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    Avx2(avx2::Avx2),
    #[cfg(avx512_kernels)]
    Avx512(avx512::Avx512),
    #[cfg(all(feature = "simd", target_arch = "aarch64"))]
    Neon(neon::Neon),
}

impl Kernel {
    pub(super) fn new(simd: Simd) -> Self {
        match simd {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Simd::Avx2 => avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2),
            #[cfg(avx512_kernels)]
            Simd::Avx512 => avx512::Avx512::detect().map_or(Self::new(Simd::Avx2), Self::Avx512),
            #[cfg(not(avx512_kernels))]
            Simd::Avx512 => Self::new(Simd::Avx2),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Simd::Neon => neon::Neon::detect().map_or(Self::Portable, Self::Neon),
            _ => Self::Portable,
        }
    }

    /// Lists the newlines in the first `len` bytes, at most a [`PIECE`], or as many as fit.
    pub(super) fn scan(self, window: &Window, len: usize, newlines: &mut Newlines) -> ScanCounts {
        match self {
            Self::Portable => scan_with(window, len, newlines, portable::classify),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.scan(window, len, newlines),
            #[cfg(avx512_kernels)]
            Self::Avx512(avx512) => avx512.scan(window, len, newlines),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon(neon) => neon.scan(window, len, newlines),
        }
    }

    /// Converts a column, if it is all digits that `u32` holds.
    pub(super) fn naturals(self, mut column: Column<'_>, naturals: &mut [u32]) -> bool {
        self.short_naturals(&mut column, naturals) || portable::naturals(column, naturals)
    }

    /// Converts a column in vector registers, if its words are all of one to eight digits.
    fn short_naturals(self, column: &mut Column<'_>, naturals: &mut [u32]) -> bool {
        let longest = match (self, &mut *column, naturals) {
            (Self::Portable, ..) => None,
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            (Self::Avx2(avx2), column, naturals) => avx2.parse_eight_digits(column, naturals),
            #[cfg(avx512_kernels)]
            (Self::Avx512(avx512), column, naturals) => avx512.parse_eight_digits(column, naturals),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            (Self::Neon(neon), column, naturals) => neon.parse_eight_digits(column, naturals),
        };
        let is_end = |&end: &u32| bytes_at(column.window, end) <= [b' '];
        longest.is_some_and(|longest: u32| longest < 8 || column.ends.iter().all(is_end))
    }

    /// Gives the nearest finite `f64` to each word of a column, or NaN where it cannot tell.
    pub(super) fn reals(self, column: Column<'_>, reals: &mut [f64]) {
        match self {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.reals(column, reals),
            #[cfg(avx512_kernels)]
            Self::Avx512(avx512) => avx512.reals(column, reals),
            _ => portable::reals(column, reals),
        }
    }
}

/// Marks a branch as unlikely, as `std::hint::cold_path` does from Rust 1.95 on.
#[cold]
#[inline(always)]
fn cold_path() {}

/// The window from `position` on.
#[inline(always)]
fn text_at(window: &Window, position: u32) -> &[u8] {
    &window[position as usize % SPAN..]
}

#[inline(always)]
fn bytes_at<const N: usize>(window: &Window, position: u32) -> [u8; N] {
    first(text_at(window, position))
}

#[inline(always)]
fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut taken = [0; N];
    taken.copy_from_slice(&bytes[..N]);
    taken
}

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Classes {
    newlines: u64,
    /// The bytes below a space or beyond ASCII.
    controls: u64,
}

/// The scan, around a way to classify bytes.
#[inline(always)]
fn scan_with(
    window: &Window,
    len: usize,
    positions: &mut Newlines,
    classify: impl Fn(&[u8; 64]) -> Classes,
) -> ScanCounts {
    let (mut found, mut unusual, mut threes) = (0, 0, 1);
    for base in (0..len).step_by(64) {
        let Some(room) = positions.get_mut(found..).and_then(<[_]>::first_chunk_mut::<ROOM>) else {
            break;
        };
        let Classes { mut newlines, mut controls } = classify(&bytes_at(window, base as u32));
        if len - base < 64 {
            cold_path();
            let inside = (1 << (len - base)) - 1;
            (newlines, controls) = (newlines & inside, controls & inside);
        }
        unusual |= controls ^ newlines;
        // Every step stores as many positions as the fullest step so far, so that the processor
        // predicts the loop's length.
        let count = newlines.count_ones() as usize;
        found += count;
        while count > 3 * threes {
            cold_path();
            threes += 1;
        }
        for three in &mut room.as_chunks_mut::<3>().0[..threes] {
            for position in three {
                *position = base as u32 + newlines.trailing_zeros();
                newlines &= newlines.wrapping_sub(1);
            }
        }
    }
    ScanCounts { newlines: found, has_unusual_bytes: unusual != 0 }
}
