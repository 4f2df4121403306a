//! Finds the words of plain lines, then converts them a column at a time.
//!
//! No kernel branches on the length of a word, and none reports an error: what it cannot prove
//! plain, it leaves to the grammar.

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
mod avx2;
#[cfg(all(feature = "simd", target_arch = "aarch64"))]
mod neon;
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

/// The ends that the scan of 64 bytes may store. It also holds the rest of a last group.
const ROOM: usize = 64;

/// Text and its surroundings, so large that no `u16` position needs a bounds check.
pub(super) type Window = [u8; BEFORE + AFTER];
/// The position just past each word, with room to fill the last group.
pub(super) type Ends = [u16; PIECE / 2 + ROOM];

/// What a scan counts. To it, a blank is any byte but the visible ones of ASCII.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub(super) words: usize,
    /// The blanks that are not spaces. In the plainest text, each is a newline.
    pub(super) breaks: usize,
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
    #[cfg(all(feature = "simd", target_arch = "aarch64"))]
    Neon(neon::Neon),
}

impl Kernel {
    pub(super) fn new(simd: Simd) -> Self {
        match simd {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Simd::Avx2 | Simd::Avx512 => avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Simd::Neon => neon::Neon::detect().map_or(Self::Portable, Self::Neon),
            _ => Self::Portable,
        }
    }

    /// Lists the word ends in `len` bytes of whole lines, at most a [`PIECE`].
    pub(super) fn scan(self, window: &Window, len: usize, ends: &mut Ends) -> Census {
        match self {
            Self::Portable => scan_with(window, len, ends, portable::classify),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.scan(window, len, ends),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon(neon) => neon.scan(window, len, ends),
        }
    }

    /// Converts a column, if it is all digits that `u32` holds.
    pub(super) fn naturals(self, column: Column<'_>, naturals: &mut [u32]) -> bool {
        match self {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) if avx2.short_naturals(column, naturals) => true,
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon(neon) if neon.short_naturals(column, naturals) => true,
            _ => portable::naturals(column, naturals),
        }
    }

    /// Gives the nearest finite `f64` to each word of a column, or NaN where it cannot tell.
    pub(super) fn reals(self, column: Column<'_>, reals: &mut [f64]) {
        match self {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2(avx2) => avx2.reals(column, reals),
            _ => portable::reals(column, reals),
        }
    }
}

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Classes {
    blanks: u64,
    spaces: u64,
}

/// The scan, around a way to classify bytes.
#[inline(always)]
fn scan_with(
    window: &Window,
    len: usize,
    ends: &mut Ends,
    classify: impl Fn(&[u8; 64]) -> Classes,
) -> Census {
    // One register for the step is cheaper than the eight constants that unrolling would make.
    let step = std::hint::black_box(0x0008_0008_0008_0008);
    let (mut census, mut after_blank, mut base) = (Census::default(), 1, 0);
    let mut breaks = 0;
    for bytes in &window[BEFORE..].as_chunks().0[..len.div_ceil(64)] {
        let Classes { blanks, spaces } = classify(bytes);
        let word_ends = blanks & !(blanks << 1 | after_blank);
        after_blank = blanks >> 63;
        breaks = blanks ^ spaces;
        census.breaks += breaks.count_ones() as usize;

        // Ends never touch, so eight bytes hold at most four: store four, and keep those that are.
        let Some(room) = ends.get_mut(census.words..census.words + ROOM) else { break };
        let mut kept = 0;
        for bits in word_ends.to_le_bytes() {
            let four = SET_BITS[usize::from(bits)] + base;
            room[kept..][..4].copy_from_slice(&[0, 16, 32, 48].map(|shift| (four >> shift) as u16));
            kept += u64::from(bits).count_ones() as usize;
            base += step;
        }
        census.words += kept;
    }
    // The last bytes may have gone past the text.
    census.breaks -= (breaks >> 1 >> (len.wrapping_sub(1) % 64)).count_ones() as usize;
    census.words -=
        ends[..census.words].iter().rev().take_while(|&&end| usize::from(end) >= len).count();
    census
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
