//! A stable sort of two parallel arrays that needs no memory and cannot panic.

use crate::BARE_METAL;

/// Below this length, insertion beats merging.
const SHORT: usize = if BARE_METAL { 1 } else { 16 };

/// Sorts `keys` and moves `values` with them. Equal keys keep their order.
///
/// Sorted input takes linear time, and any other O(n log² n).
pub fn sort_pairs<K: Copy + Ord, V: Copy>(keys: &mut [K], values: &mut [V]) {
    let mut pairs = Pairs { keys, values };
    let len = pairs.keys.len();
    for next in 1..len {
        let mut at = next;
        while at % SHORT > 0 && pairs.descends(at - 1, at) {
            pairs.swap(at - 1, at);
            at -= 1;
        }
    }
    let mut width = SHORT;
    while width < len {
        let mut start = 0;
        while start + width < len {
            let end = len.min(start + 2 * width);
            pairs.merge(start, start + width, end);
            start = end;
        }
        width *= 2;
    }
}

struct Pairs<'a, K, V> {
    keys: &'a mut [K],
    values: &'a mut [V],
}

impl<K: Copy + Ord, V: Copy> Pairs<'_, K, V> {
    fn descends(&self, first: usize, second: usize) -> bool {
        matches!((self.keys.get(first), self.keys.get(second)), (Some(a), Some(b)) if a > b)
    }

    fn swap(&mut self, a: usize, b: usize) {
        swap(self.keys, a, b);
        swap(self.values, a, b);
    }

    /// Merges the sorted runs `start..middle` and `middle..end`.
    fn merge(&mut self, mut start: usize, mut middle: usize, mut end: usize) {
        // The shorter side is always merged first, so one place for each bit of a length is enough.
        let mut later = heapless::Vec::<_, { usize::BITS as usize }>::new();
        loop {
            if !(start < middle && middle < end && self.descends(middle - 1, middle)) {
                let Some(next) = later.pop() else { return };
                (start, middle, end) = next;
                continue;
            }
            // Find the longest tail of the first run that belongs after an equally long head of
            // the second. Swapping the two leaves a smaller merge on each side of the middle.
            let (mut count, mut most) = (1, (middle - start).min(end - middle));
            while count < most {
                let tried = count + (most - count).div_ceil(2);
                if self.descends(middle - tried, middle + tried - 1) {
                    count = tried;
                } else {
                    most = tried - 1;
                }
            }
            for offset in 0..count {
                self.swap(middle - count + offset, middle + offset);
            }
            let (left, right) = ((start, middle - count, middle), (middle, middle + count, end));
            let (shorter, longer) =
                if middle - start < end - middle { (left, right) } else { (right, left) };
            (start, middle, end) = shorter;
            let _ = later.push(longer);
        }
    }
}

/// The slice's own method keeps a panic path unless it is inlined.
#[inline]
fn swap<T: Copy>(items: &mut [T], a: usize, b: usize) {
    if let (Some(first), Some(second)) = (items.get(a).copied(), items.get_mut(b)) {
        let second = core::mem::replace(second, first);
        if let Some(first) = items.get_mut(a) {
            *first = second;
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in (0..200).chain([1000, 4097]) {
            let distinct = rng.u32(1..=2 * len + 1);
            let mut keys: Vec<u32> = (0..len).map(|_| rng.u32(..distinct)).collect();
            let mut values: Vec<u32> = (0..len).collect();
            let mut expected: Vec<_> = keys.iter().copied().zip(0..len).collect();
            expected.sort_by_key(|&(key, _)| key);
            super::sort_pairs(&mut keys, &mut values);
            assert_eq!(keys.into_iter().zip(values).collect::<Vec<_>>(), expected);
        }
    }
}
