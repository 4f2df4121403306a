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

struct Search<'a> {
    graph: &'a Graph<'a>,
    /// The vertices that were reached, level by level.
    order: Vec<u32>,
    is_reached: Vec<bool>,
    /// No vertex before this one is left to reach.
    first_left: usize,
}

/// The levels of one component.
struct Levels {
    depth: usize,
    /// Where the last one starts in the order.
    last: usize,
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
            let levels = self.sweep(root, false);
            let last = self.order[levels.last..].iter().copied();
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
    /// `by_degree` or as they come.
    fn sweep(&mut self, root: u32, by_degree: bool) -> Levels {
        let Self { graph, order, is_reached, .. } = self;
        let (mut start, mut levels) = (order.len(), Levels { depth: 0, last: 0 });
        order.push(root);
        is_reached[root as usize] = true;
        while start < order.len() {
            let level = start..order.len();
            (levels, start) = (Levels { depth: levels.depth + 1, last: start }, level.end);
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
        levels
    }
}
