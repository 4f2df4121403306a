//! Groups strongly coupled nodes into aggregates, which are the nodes of the next level.

use crate::Error;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;

/// The aggregate of a node that has none.
const LEFT_OUT: u32 = u32::MAX;
/// The smoother alone deals with a node whose couplings add up to less.
const LOOSE: f32 = 0.1;

/// The aggregate of each node, and their number, by the greedy method of Vaněk, Mandel and Brezina.
pub(super) fn aggregate(
    graph: Rows<'_>,
    strengths: &[f32],
    threshold: f32,
    allocator: &mut Allocator,
) -> Result<(Vec<u32>, usize), Error> {
    let len = graph.shape.0;
    let edges = |node: usize| {
        let others = graph.cols[graph.span(node)].iter().map(|&other| other as usize);
        others.zip(strengths[graph.span(node)].iter().copied()).filter(move |edge| edge.0 != node)
    };
    let strong = |node| edges(node).filter(|edge| edge.1 > threshold).map(|edge| edge.0);
    let (mut roots, mut count) = (allocator.filled(len, LEFT_OUT)?, 0);

    // A node whose strong neighbours are all free takes them.
    for node in 0..len {
        let is_free = |node: usize| roots[node] == LEFT_OUT;
        if is_free(node) && strong(node).next().is_some() && strong(node).all(is_free) {
            strong(node).chain([node]).for_each(|member| roots[member] = count);
            count += 1;
        }
    }
    // Each of the others joins one of those, by its strongest edge, or else stands alone.
    let joined = (0..len).map(|node| {
        if roots[node] != LEFT_OUT || edges(node).map(|edge| edge.1).sum::<f32>() < LOOSE {
            return roots[node];
        }
        let taken = edges(node).filter(|edge| roots[edge.0] != LEFT_OUT);
        let nearest = taken.max_by(|a, b| a.1.total_cmp(&b.1));
        count += u32::from(nearest.is_none());
        nearest.map_or_else(|| count - 1, |edge| roots[edge.0])
    });
    Ok((allocator.collect(len, joined)?, count as usize))
}

/// The rows of each aggregate in turn, after the bounds between aggregates. Node `k` starts at row
/// `starts[k]`.
pub(super) fn members(
    aggregates: &[u32],
    count: usize,
    starts: &[u32],
    allocator: &mut Allocator,
) -> Result<(Vec<u32>, Vec<u32>), Error> {
    let nodes = aggregates.iter().zip(starts.windows(2)).filter(|node| *node.0 != LEFT_OUT);
    let nodes = nodes.map(|(&aggregate, bounds)| (aggregate as usize, bounds[0]..bounds[1]));
    let (mut ends, mut total) = (allocator.zeros::<u32>(count + 1)?, 0);
    nodes.clone().for_each(|(aggregate, rows)| ends[aggregate + 1] += rows.len() as u32);
    ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
    let mut members = allocator.zeros(total as usize)?;
    for (aggregate, rows) in nodes {
        for row in rows {
            members[ends[aggregate + 1] as usize] = row;
            ends[aggregate + 1] += 1;
        }
    }
    Ok((ends, members))
}
