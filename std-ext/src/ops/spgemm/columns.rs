//! The set of columns in one row of a sparse product.

use crate::Error;
use crate::ops::allot::Allot;

/// Up to this many words are sorted by insertion.
const FEW: usize = 24;

/// A bit for each column, and a list of the words that have any set.
#[derive(Debug)]
pub(super) struct ColumnSet {
    words: Vec<u64>,
    touched: Vec<usize>,
    len: usize,
    spare: Vec<usize>,
}

impl ColumnSet {
    pub(super) fn new(cols: usize, allot: &mut Allot<'_>) -> Result<Self, Error> {
        let words = cols.div_ceil(64);
        let (touched, spare) = (allot.filled(words, 0)?, allot.filled(words, 0)?);
        Ok(Self { words: allot.zeros(words)?, touched, len: 0, spare })
    }

    /// The memory of a set for `cols` columns.
    pub(super) fn bytes(cols: usize) -> u64 {
        cols.div_ceil(64) as u64 * (size_of::<u64>() + 2 * size_of::<usize>()) as u64
    }

    /// Adds the columns of each (word, bits).
    #[inline(always)]
    pub(super) fn extend(&mut self, masks: impl Iterator<Item = (usize, u64)>) {
        let (words, touched, mut len) = (&mut self.words[..], &mut self.touched[..], self.len);
        for (word, bits) in masks {
            if words[word] == 0 {
                touched[len] = word;
                len += 1;
            }
            words[word] |= bits;
        }
        self.len = len;
    }

    /// Empties the set, and returns how many columns it had.
    #[inline(always)]
    pub(super) fn take_count(&mut self) -> usize {
        let touched = &self.touched[..std::mem::take(&mut self.len)];
        touched
            .iter()
            .map(|&word| std::mem::take(&mut self.words[word]).count_ones() as usize)
            .sum()
    }

    /// Empties the set into `visit`, in ascending order.
    #[inline(always)]
    pub(super) fn take_sorted(&mut self, mut visit: impl FnMut(usize)) {
        let len = std::mem::take(&mut self.len);
        for &word in sorted(&mut self.touched[..len], &mut self.spare[..len]) {
            let mut bits = std::mem::take(&mut self.words[word]);
            while bits != 0 {
                visit(word * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// Sorts `keys`, into whichever of the two arrays it returns.
#[inline(always)]
fn sorted<'a>(mut keys: &'a mut [usize], mut spare: &'a mut [usize]) -> &'a [usize] {
    if keys.len() <= FEW {
        for next in 1..keys.len() {
            let (key, mut at) = (keys[next], next);
            while at > 0 && keys[at - 1] > key {
                keys[at] = keys[at - 1];
                at -= 1;
            }
            keys[at] = key;
        }
        return keys;
    }
    // A radix sort has no branch to mispredict.
    let (least, most) =
        keys.iter().fold((usize::MAX, 0), |(least, most), &key| (key.min(least), key.max(most)));
    let bits = (most - least).ilog2() + 1;
    let width = bits.div_ceil(bits.div_ceil(8));
    for shift in (0..bits).step_by(width as usize) {
        let digit = |key: usize| usize::from(((key - least) >> shift & ((1 << width) - 1)) as u8);
        let (mut starts, mut next) = ([0_u32; 256], 0);
        keys.iter().for_each(|&key| starts[digit(key)] += 1);
        starts[..1 << width].iter_mut().for_each(|start| next += std::mem::replace(start, next));
        for &key in &*keys {
            let start = &mut starts[digit(key)];
            spare[*start as usize] = key;
            *start += 1;
        }
        std::mem::swap(&mut keys, &mut spare);
    }
    keys
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorts_few_keys_and_many() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (len, range) in [(0, 1), (20, 99), (25, 25), (200, 7000), (3000, 1 << 20)] {
            let expected =
                std::collections::BTreeSet::from_iter((0..len).map(|_| 5 + rng.usize(..range)));
            let mut keys = Vec::from_iter(expected.iter().copied());
            rng.shuffle(&mut keys);
            assert!(super::sorted(&mut keys, &mut vec![0; expected.len()]).iter().eq(&expected));
        }
    }
}
