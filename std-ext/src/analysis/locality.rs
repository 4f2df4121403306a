//! Whether a product will find its dense operand in the cache.

use crate::Index;

/// Whether the [`miss_rate`] is so high that misses take most of the time of a scalar loop.
pub(crate) fn is_scattered<I: Index>(cols: &[I], shift: u32) -> bool {
    miss_rate(cols, shift) > 1.0 / 8.0
}

/// The same, where each column names a row of the right operand. A missed row takes as long as dozens
/// of products, so fewer misses are too many.
pub(crate) fn names_scattered_rows<I: Index>(cols: &[I]) -> bool {
    miss_rate(cols, 0) > 1.0 / 32.0
}

/// The share of `cols` that name a line that was neither used lately nor follows one that was, where
/// a line holds `1 << shift` columns. It plays a few stretches of them through a model of a cache.
fn miss_rate<I: Index>(cols: &[I], shift: u32) -> f32 {
    const LINES: usize = 1 << 12;
    const STRETCH: usize = 1 << 14;

    if cols.len() < 4 * STRETCH {
        return 0.0;
    }
    let mut cache = [usize::MAX; LINES];
    let mut misses = |stretch: &[I]| {
        let lines = stretch.iter().map(|col| col.to_usize() >> shift);
        let missed = lines.filter(|&line| {
            let before = line.wrapping_sub(1);
            let follows = cache[before % LINES] == before;
            std::mem::replace(&mut cache[line % LINES], line) != line && !follows
        });
        missed.count()
    };
    // The first half of each stretch only fills the cache.
    let stretches = cols.chunks_exact(cols.len() / 4).map(|quarter| &quarter[..STRETCH]);
    let halves = stretches.map(|stretch| stretch.split_at(STRETCH / 2));
    let missed: usize = halves.map(|(first, second)| (misses(first), misses(second)).1).sum();
    missed as f32 / (2 * STRETCH) as f32
}

#[cfg(test)]
mod tests {
    use super::{is_scattered, names_scattered_rows};

    #[test]
    fn streams_and_small_ranges_are_not_scattered() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = |cols| (0..1 << 17).map(|_| rng.u32(..cols)).collect::<Vec<_>>();
        let stencil: Vec<u32> = (0..1 << 16).flat_map(|i| [i, i + 999, i + 99_999]).collect();
        assert!(is_scattered(&random(1 << 20), 3));
        assert!(!is_scattered(&random(1 << 13), 3));
        assert!(!is_scattered(&stencil, 0) && !names_scattered_rows(&stencil));

        let mut mesh = stencil;
        mesh.iter_mut().step_by(16).for_each(|col| *col = rng.u32(..1 << 20));
        assert!(!is_scattered(&mesh, 0) && names_scattered_rows(&mesh));
    }
}
