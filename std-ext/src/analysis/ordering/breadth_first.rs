//! Breadth-first search from the rim of each component, and the ordering that it gives.

use super::graph::Graph;
use crate::runtime::allocator::Allocator;
use crate::{Error, PermutationVec};

pub(crate) fn rcm(graph: &Graph<'_>, allocator: &mut Allocator) -> Result<PermutationVec, Error> {
    let mut search = Search::new(graph, allocator)?;
    while let Some(root) = search.next_root() {
        let root = search.rim(root);
        search.sweep(root, true);
    }
    search.order.reverse();
    PermutationVec::new(search.order, allocator.with_capacity(graph.len())?)
}

/// The most levels in a component of a graph, and the most vertices in a level.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) depth: usize,
    pub(crate) width: usize,
}

/// Measured from the first vertex of each component, so it may be half of what the rim would give.
pub(crate) fn extent(graph: &Graph<'_>, allocator: &mut Allocator) -> Result<Extent, Error> {
    let (mut search, mut most) = (Search::new(graph, allocator)?, Extent::default());
    while let Some(root) = search.next_root() {
        let (Extent { depth, width }, _) = search.sweep(root, false);
        most = Extent { depth: most.depth.max(depth), width: most.width.max(width) };
    }
    Ok(most)
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    /// The vertices that were reached, level by level.
    order: Vec<u32>,
    is_reached: Vec<bool>,
    /// No vertex before this one is left to reach.
    first_left: usize,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph<'a>, allocator: &mut Allocator) -> Result<Self, Error> {
        let (order, is_reached) =
            (allocator.with_capacity(graph.len())?, allocator.filled(graph.len(), false)?);
        Ok(Self { graph, order, is_reached, first_left: 0 })
    }

    fn next_root(&mut self) -> Option<u32> {
        self.first_left += self.is_reached[self.first_left..].iter().position(|is| !is)?;
        Some(self.first_left as u32)
    }

    /// George and Liu's pseudo-peripheral vertex: one that is about as far from another as any.
    fn rim(&mut self, mut root: u32) -> u32 {
        let (start, mut depth) = (self.order.len(), 0);
        loop {
            let (levels, last) = self.sweep(root, false);
            let last = self.order[last..].iter().copied();
            root = last.min_by_key(|&vertex| self.graph.around(vertex).len()).unwrap_or(root);
            self.order.drain(start..).for_each(|vertex| self.is_reached[vertex as usize] = false);
            // A sweep that gains less than a tenth is not worth another.
            if levels.depth <= depth + depth / 10 {
                return root;
            }
            depth = levels.depth;
        }
    }

    /// Appends the component of `root` to the order, with the new neighbours of each vertex
    /// `by_degree` or as they come. It also gives where the last level starts in the order.
    fn sweep(&mut self, root: u32, by_degree: bool) -> (Extent, usize) {
        let Self { graph, order, is_reached, .. } = self;
        let (mut start, mut last, mut extent) = (order.len(), 0, Extent::default());
        order.push(root);
        is_reached[root as usize] = true;
        while start < order.len() {
            let level = start..order.len();
            extent = Extent { depth: extent.depth + 1, width: extent.width.max(level.len()) };
            (last, start) = (level.start, level.end);
            for at in level {
                let new = order.len();
                for &next in graph.around(order[at]) {
                    if !std::mem::replace(&mut is_reached[next as usize], true) {
                        order.push(next);
                    }
                }
                if by_degree {
                    order[new..].sort_by_key(|&vertex| graph.around(vertex).len());
                }
            }
        }
        (extent, last)
    }
}
