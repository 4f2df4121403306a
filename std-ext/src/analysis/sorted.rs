//! Whether the rows of a pattern are sorted.

use crate::Index;
use crate::runtime::vector::Vectors;

/// Whether indices fail to rise only where a lane ends. Counting both needs no branch.
pub(crate) fn lanes_ascend<O: Index, I: Index>(
    indices: &[I],
    ends: &[O],
    vectors: Vectors,
) -> bool {
    ascend_between(indices, ends.iter().map(|end| end.to_usize()), vectors)
}

pub(super) fn ascend_between<I: Index>(
    indices: &[I],
    ends: impl Iterator<Item = usize>,
    vectors: Vectors,
) -> bool {
    let (mut at_ends, mut previous) = (0, 0);
    for end in ends {
        let pair = indices.get(end.saturating_sub(1)..).and_then(<[I]>::first_chunk);
        at_ends += usize::from(pair.is_some_and(|[a, b]| a >= b) & (end != previous));
        previous = end;
    }
    // Sums of 32 bits take twice the lanes of a vector.
    let pieces = indices.chunks(1 << 16).zip(indices.get(1..).unwrap_or_default().chunks(1 << 16));
    let falls = pieces.map(|(these, next)| {
        vectors.run(
            #[inline(always)]
            || these.iter().zip(next).map(|(a, b)| u32::from(a >= b)).sum::<u32>() as usize,
        )
    });
    falls.sum::<usize>() == at_ends
}
