//! The set of columns in one row of a sparse product.

use crate::runtime::allocator::Allocator;
use crate::{Error, Index};

/// Up to this many columns are sorted by counting how many come before each.
const FEW: usize = 64;

/// Columns in the order in which they were met, and the means to sort them.
#[derive(Debug)]
pub(super) struct ColumnSet<N> {
    /// One for each column that is in the set.
    seen: Vec<u8>,
    cols: Vec<N>,
    len: usize,
    ranks: [u32; FEW],
    /// A bit for each column, and one for each word of those. Both are zero between sorts.
    bits: [Vec<u64>; 2],
}

impl<N: Index> ColumnSet<N> {
    /// A set of at most `longest` of `width` columns.
    pub(super) fn new(
        width: usize,
        longest: usize,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let bits =
            [allocator.zeros(width.div_ceil(64))?, allocator.zeros(width.div_ceil(64 * 64))?];
        Ok(Self {
            seen: allocator.zeros(width)?,
            cols: allocator.zeros(longest + FEW)?,
            len: 0,
            ranks: [0; FEW],
            bits,
        })
    }

    /// The memory of such a set.
    pub(super) fn bytes(width: usize, longest: usize) -> u64 {
        let words = width.div_ceil(64) + width.div_ceil(64 * 64);
        (width as u64).saturating_add((8 * words + size_of::<N>() * (longest + FEW)) as u64)
    }

    pub(super) fn width(&self) -> usize {
        self.seen.len()
    }

    /// Adds each column, without a branch on whether it is new, and calls `visit` with it.
    #[inline(always)]
    pub(super) fn extend<V>(
        &mut self,
        entries: impl Iterator<Item = (usize, V)>,
        mut visit: impl FnMut(usize, V),
    ) {
        let (seen, cols, mut len) = (&mut self.seen[..], &mut self.cols[..], self.len);
        for (col, value) in entries {
            cols[len] = N::truncate(col);
            len += usize::from(std::mem::replace(&mut seen[col], 1) ^ 1);
            visit(col, value);
        }
        self.len = len;
    }

    /// Empties the set, and returns how many columns it had.
    #[inline(always)]
    pub(super) fn take_count(&mut self) -> usize {
        self.cols[..self.len].iter().for_each(|col| self.seen[col.to_usize()] = 0);
        std::mem::take(&mut self.len)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Empties the set, and calls `visit` with the rank and the number of each column.
    #[inline(always)]
    pub(super) fn take_ranked(&mut self, mut visit: impl FnMut(usize, usize)) {
        let (len, seen) = (std::mem::take(&mut self.len), &mut self.seen[..]);
        // A short row is mostly the mispredicted ends of its loops, so this one does all it can.
        let mut visit = |rank: usize, col: usize| {
            seen[col] = 0;
            visit(rank, col);
        };
        if len > FEW {
            return sort_by_bits(&self.cols[..len], &mut self.bits, visit);
        }
        let ranks = &mut self.ranks;
        match len {
            0..=8 => rank::<8, N>(&self.cols, len, ranks),
            9..=24 => rank::<24, N>(&self.cols, len, ranks),
            _ => rank::<FEW, N>(&self.cols, len, ranks),
        }
        for (&rank, col) in ranks.iter().zip(&self.cols[..len]) {
            visit(rank as usize, col.to_usize());
        }
    }
}

/// Ranks the first `len` of `cols`, which differ. `W` ranks advance at once, in vectors.
#[inline(always)]
fn rank<const W: usize, N: Index>(cols: &[N], len: usize, to: &mut [u32; FEW]) {
    let (cols, mut ranks) = (cols.first_chunk::<W>().expect("there is room for a few"), [0_u32; W]);
    for &col in &cols[..len] {
        // Otherwise the compiler vectorises across the outer loop, which is too short for it.
        let col = std::hint::black_box(col);
        for lane in 0..W {
            ranks[lane] += u32::from(col < cols[lane]);
        }
    }
    to[..W].copy_from_slice(&ranks);
}

#[inline(always)]
fn sort_by_bits<N: Index>(
    cols: &[N],
    [bits, words]: &mut [Vec<u64>; 2],
    mut visit: impl FnMut(usize, usize),
) {
    let (mut least, mut most, mut rank) = (usize::MAX, 0, 0);
    for col in cols.iter().map(|col| col.to_usize()) {
        bits[col / 64] |= 1 << (col % 64);
        words[col / (64 * 64)] |= 1 << (col / 64 % 64);
        (least, most) = (least.min(col), most.max(col));
    }
    for (high, ones) in words[..=most / (64 * 64)].iter_mut().enumerate().skip(least / (64 * 64)) {
        for word in take_ones(ones).map(|bit| high * 64 + bit) {
            for bit in take_ones(&mut bits[word]) {
                visit(rank, word * 64 + bit);
                rank += 1;
            }
        }
    }
}

/// Clears `word`, and gives the numbers of the bits that it had.
#[inline(always)]
fn take_ones(word: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Allocator, ColumnSet};

    #[test]
    fn sorts_few_columns_and_many() {
        let (mut rng, width) = (fastrand::Rng::with_seed(1), 1 << 20);
        let mut set =
            ColumnSet::<u32>::new(width, 3000, &mut Allocator::new(&Default::default())).unwrap();
        for (len, range) in
            (0..80).map(|len| (len, 4 * len + 1)).chain([(200, 7000), (3000, width)])
        {
            let cols = Vec::from_iter((0..len).map(|_| rng.usize(..range)));
            set.extend(cols.iter().map(|&col| (col, ())), |_, ()| ());
            let mut sorted = vec![0; set.len()];
            set.take_ranked(|rank, col| sorted[rank] = col);
            assert!(sorted.into_iter().eq(BTreeSet::from_iter(cols)));
        }
    }
}
