//! Finds the words of plain lines, then converts them a column at a time.
//!
//! No kernel branches on the length of a word, and none reports an error: what it cannot prove
//! plain, it leaves to the grammar.

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
mod avx2;
mod portable;

use crate::Simd;

/// The bytes that kernels may read before the text.
pub(super) const BEFORE: usize = 32;
/// The bytes that a [`Window`] spans from the start of its text.
pub(super) const AFTER: usize = (1 << 16) + 128;
/// The longest text that is scanned at once, so that all of it stays in the first-level cache.
pub(super) const PIECE: usize = 8 << 10;
/// Columns are converted in groups of this many lines.
pub(super) const GROUP: usize = 8;

/// Text and its surroundings, so large that no `u16` position needs a bounds check.
pub(super) type Window = [u8; BEFORE + AFTER];
/// The position just past each word, with room to fill the last group.
pub(super) type Ends = [u16; PIECE / 2 + 4 * GROUP];

/// What a scan counts. To it, a blank is any byte up to the space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub(super) words: usize,
    pub(super) newlines: usize,
    /// Whether there may be a blank that is neither a space nor a newline.
    pub(super) has_controls: bool,
}

/// The same word of each line.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub(super) window: &'a Window,
    /// The ends of all the words, for whole groups of lines.
    pub(super) ends: &'a [u16],
    pub(super) words_per_line: usize,
    pub(super) index: usize,
}

impl<'a> Column<'a> {
    /// Where each word ends in the window.
    #[inline]
    fn ends(self) -> impl Iterator<Item = usize> {
        self.ends
            .chunks_exact(self.words_per_line)
            .map(move |line| BEFORE + usize::from(line[self.index]))
    }

    /// The word on one line.
    pub(super) fn word(self, line: usize) -> &'a [u8] {
        let end = BEFORE + usize::from(self.ends[line * self.words_per_line + self.index]);
        self.window[..end].rsplit(|&byte| byte <= b' ').next().unwrap_or_default()
    }
}

/// The kernels for a level of instructions that the processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    Avx2(avx2::Avx2),
}

impl Kernel {
    pub(super) fn new(simd: Simd) -> Self {
        match simd {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Simd::Avx2 | Simd::Avx512 => avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2),
            _ => Self::Portable,
        }
    }

    /// Lists the word ends in `len` bytes of whole lines, at most a [`PIECE`].
    pub(super) fn scan(self, window: &Window, len: usize, ends: &mut Ends) -> Census {
        match self {
            Self::Portable => scan_with(window, len, ends, portable::classify),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.scan(window, len, ends),
        }
    }

    /// Converts a column, if it is all digits that `u32` holds.
    pub(super) fn naturals(self, column: Column<'_>, naturals: &mut [u32]) -> bool {
        match self {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) if avx2.short_naturals(column, naturals) => true,
            _ => portable::naturals(column, naturals),
        }
    }

    /// Gives the nearest finite `f64` to each word of a column, or NaN where it cannot tell.
    pub(super) fn reals(self, column: Column<'_>, reals: &mut [f64]) {
        match self {
            Self::Portable => portable::reals(column, reals),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.reals(column, reals),
        }
    }
}

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Classes {
    blanks: u64,
    newlines: u64,
    /// Not zero if a byte below the space is no newline.
    controls: u64,
}

/// The scan, around a way to classify bytes.
#[inline(always)]
fn scan_with(
    window: &Window,
    len: usize,
    ends: &mut Ends,
    classify: impl Fn(&[u8; 64]) -> Classes,
) -> Census {
    const LANES: u64 = 0x0001_0001_0001_0001;

    let mut census = Census::default();
    let (mut after_blank, mut controls, mut base) = (1, 0, 0);
    let blocks = window[BEFORE..].as_chunks().0.iter().take(len.div_ceil(64));
    for (block, bytes) in blocks.enumerate() {
        let classes = classify(bytes);
        let inside = u64::MAX >> (64 * (block + 1)).saturating_sub(len);
        let word_ends = classes.blanks & !(classes.blanks << 1 | after_blank) & inside;
        after_blank = classes.blanks >> 63;
        controls |= classes.controls;
        census.newlines += (classes.newlines & inside).count_ones() as usize;

        // Ends never touch, so eight bytes hold at most four: store four, and keep those that are.
        let room = &mut ends[census.words..][..4 * GROUP];
        let mut kept = 0;
        for bits in word_ends.to_le_bytes() {
            let four = SET_BITS[usize::from(bits)] + base;
            let four = [0, 16, 32, 48].map(|shift| (four >> shift) as u16);
            room[kept.min(4 * GROUP - 4)..][..4].copy_from_slice(&four);
            kept += bits.count_ones() as usize;
            base += 8 * LANES;
        }
        census.words += kept;
    }
    Census { has_controls: controls != 0, ..census }
}

/// The positions of the first four set bits of each byte, 16 bits apiece.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 16 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};
