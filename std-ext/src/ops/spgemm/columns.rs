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

    /// Empties the set into the start of `sorted`, and returns how many columns it had.
    #[inline(always)]
    pub(super) fn take_sorted(&mut self, sorted: &mut [N]) -> usize {
        let len = self.take_count();
        let sorted = &mut sorted[..len];
        match len {
            0..=8 => sort_by_rank::<8, N>(&self.cols, sorted),
            9..=24 => sort_by_rank::<24, N>(&self.cols, sorted),
            25..=FEW => sort_by_rank::<FEW, N>(&self.cols, sorted),
            _ => sort_by_bits(&self.cols[..len], &mut self.bits, sorted),
        }
        len
    }
}

/// Sorts the first of `cols`, which differ. The ranks of `W` columns advance at once, in vectors.
#[inline(always)]
fn sort_by_rank<const W: usize, N: Index>(cols: &[N], sorted: &mut [N]) {
    let (cols, mut ranks) = (cols.first_chunk::<W>().expect("there is room for a few"), [0_u32; W]);
    for &col in &cols[..sorted.len()] {
        // Otherwise the compiler vectorises across the outer loop, which is too short for it.
        let col = std::hint::black_box(col);
        for lane in 0..W {
            ranks[lane] += u32::from(col < cols[lane]);
        }
    }
    for lane in 0..sorted.len() {
        sorted[ranks[lane] as usize] = cols[lane];
    }
}

#[inline(always)]
fn sort_by_bits<N: Index>(cols: &[N], [bits, words]: &mut [Vec<u64>; 2], sorted: &mut [N]) {
    let (mut least, mut most) = (usize::MAX, 0);
    for col in cols.iter().map(|col| col.to_usize()) {
        bits[col / 64] |= 1 << (col % 64);
        words[col / (64 * 64)] |= 1 << (col / 64 % 64);
        (least, most) = (least.min(col), most.max(col));
    }
    let mut sorted = sorted.iter_mut();
    for (high, ones) in words[..=most / (64 * 64)].iter_mut().enumerate().skip(least / (64 * 64)) {
        for word in take_ones(ones).map(|bit| high * 64 + bit) {
            for (bit, to) in take_ones(&mut bits[word]).zip(&mut sorted) {
                *to = N::truncate(word * 64 + bit);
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
            let mut sorted = vec![0; len];
            let len = set.take_sorted(&mut sorted);
            assert!(sorted[..len].iter().map(|&col| col as usize).eq(BTreeSet::from_iter(cols)));
        }
    }
}
