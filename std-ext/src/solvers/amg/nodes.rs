//! The nodes of a level, which are its unknowns in blocks, and how strongly they are coupled.

use crate::Error;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;

/// The most unknowns that a node is found to have: those of a shell or a beam.
const LARGEST: usize = 6;

/// The largest size of aligned blocks that the entries nearly fill, judged by a sample of rows.
pub(super) fn block_size(a: Rows<'_>) -> usize {
    let len = a.shape.0;
    let is_filled = |size: usize| {
        let (mut entries, mut places, mut blocks) = (0, 0, Vec::new());
        for node in (0..len / size).step_by(1 + len / size / 256) {
            let cols = &a.cols[a.start(node * size)..a.start((node + 1) * size)];
            blocks.extend(cols.iter().map(|col| col / size as u32));
            blocks.sort();
            blocks.dedup();
            (entries, places) = (entries + cols.len(), places + size * size * blocks.len());
            blocks.clear();
        }
        5 * entries >= 4 * places
    };
    (2..=LARGEST).rev().find(|&size| len.is_multiple_of(size) && is_filled(size)).unwrap_or(1)
}

/// A graph of nodes, with the strength of each edge. That of a node with itself is about one.
pub(super) struct Couplings {
    pub(super) offsets: Vec<u32>,
    pub(super) nodes: Vec<u32>,
    pub(super) strengths: Vec<f32>,
}

impl Couplings {
    /// Joins the `strengths` of the entries in each block. Node `k` starts at row `starts[k]`.
    pub(super) fn of_blocks(
        a: Rows<'_>,
        strengths: &[f32],
        starts: &[u32],
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let len = starts.len() - 1;
        let rows = |node: usize| starts[node] as usize..starts[node + 1] as usize;
        let owners = (0..len).flat_map(|node| rows(node).map(move |_| node as u32));
        let owners: Vec<u32> = allocator.collect(a.shape.0, owners)?;
        let mut sums = allocator.zeros::<f32>(len)?;
        let mut graph = Self {
            offsets: allocator.with_capacity(len + 1)?,
            nodes: allocator.with_capacity(strengths.len())?,
            strengths: allocator.with_capacity(strengths.len())?,
        };
        graph.offsets.push(0);
        for node in 0..len {
            for slot in a.start(rows(node).start)..a.start(rows(node).end) {
                let (other, square) = (owners[a.cols[slot] as usize], strengths[slot].powi(2));
                if sums[other as usize] == 0.0 && square > 0.0 {
                    graph.nodes.push(other);
                }
                sums[other as usize] += square;
            }
            for &other in &graph.nodes[graph.strengths.len()..] {
                let sum = std::mem::take(&mut sums[other as usize]);
                graph.strengths.push((sum / rows(node).len() as f32).sqrt());
            }
            graph.offsets.push(graph.nodes.len() as u32);
        }
        Ok(graph)
    }
}
