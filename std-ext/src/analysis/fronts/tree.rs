//! The elimination tree and the column counts, which give a factor's cost before it is paid.

use crate::analysis::ordering::graph::Graph;
use crate::runtime::allocator::Allocator;
use crate::{Error, PermutationVec};

/// The parent of a root, or a column that is not known yet.
pub(super) const NONE: u32 = u32::MAX;

/// The columns of the Cholesky factor of a graph, numbered so that each subtree is a range.
#[derive(Debug)]
pub(crate) struct Tree {
    pub(crate) order: PermutationVec,
    pub(super) parents: Vec<u32>,
    /// The entries of each column, its diagonal included.
    pub(super) counts: Vec<u32>,
}

impl Tree {
    /// Its order fills in exactly as `order` does.
    pub(crate) fn new(
        graph: &Graph<'_>,
        order: &PermutationVec,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let len = graph.len();
        let unordered = parents(graph, order, allocator)?;
        let (mut sizes, mut starts) = (allocator.filled(len, 1u32)?, allocator.zeros::<u32>(len)?);
        // The roots are the children of one more vertex.
        let mut forest = 1;
        // A subtree starts where its earlier siblings end, counted from its parent's start.
        for (col, &parent) in unordered.iter().enumerate() {
            let size = sizes[col];
            let so_far = sizes.get_mut(parent as usize).unwrap_or(&mut forest);
            starts[col] = *so_far - 1;
            *so_far += size;
        }
        let (mut rows, mut parents, mut firsts) =
            (allocator.zeros(len)?, allocator.zeros(len)?, allocator.zeros(len)?);
        for (col, &parent) in unordered.iter().enumerate().rev() {
            starts[col] += starts.get(parent as usize).copied().unwrap_or(0);
            let place = |col: usize| Some(starts.get(col)? + sizes[col] - 1);
            let at = place(col).unwrap_or_default() as usize;
            (rows[at], firsts[at]) = (order.order()[col], starts[col]);
            parents[at] = place(parent as usize).unwrap_or(NONE);
        }
        let order = PermutationVec::new(rows, starts)?;
        let counts = counts(graph, &order, &parents, &firsts, allocator)?;
        Ok(Self { order, parents, counts })
    }

    /// The entries of `L`.
    pub(crate) fn entries(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    /// The additions and multiplications that `L` takes.
    pub(crate) fn flops(&self) -> f64 {
        self.counts.iter().map(|&count| f64::from(count).powi(2)).sum()
    }
}

/// Liu's algorithm, which shortens each path that it climbs.
fn parents(
    graph: &Graph<'_>,
    order: &PermutationVec,
    allocator: &mut Allocator,
) -> Result<Vec<u32>, Error> {
    let mut parents = allocator.filled(graph.len(), NONE)?;
    let mut ancestors = allocator.filled(graph.len(), NONE)?;
    for (row, &vertex) in (0..).zip(order.order()) {
        for &neighbour in graph.around(vertex) {
            let mut col = order.positions()[neighbour as usize];
            while col < row {
                let next = std::mem::replace(&mut ancestors[col as usize], row);
                if next == NONE {
                    parents[col as usize] = row;
                }
                col = next;
            }
        }
    }
    Ok(parents)
}

/// The method of Gilbert, Ng and Peyton, in time about linear in the graph. Row `i` of `L` is a
/// subtree: each of its leaves adds one to the columns above it, and each fork takes one off again.
fn counts(
    graph: &Graph<'_>,
    order: &PermutationVec,
    parents: &[u32],
    firsts: &[u32],
    allocator: &mut Allocator,
) -> Result<Vec<u32>, Error> {
    let len = graph.len();
    let are_leaves = (0..).zip(firsts).map(|(col, &first)| u32::from(col == first));
    let mut counts: Vec<u32> = allocator.collect(len, are_leaves)?;
    let mut sets: Vec<u32> = allocator.collect(len, 0..len as u32)?;
    let mut last_leaves = allocator.filled(len, NONE)?;
    let add = |count: &mut u32, change: i32| *count = count.wrapping_add_signed(change);
    for (col, &vertex) in (0..).zip(order.order()) {
        for &neighbour in graph.around(vertex) {
            let row = order.positions()[neighbour as usize];
            let last = &mut last_leaves[row as usize];
            if row <= col || (*last != NONE && *last >= firsts[col as usize]) {
                continue;
            }
            add(&mut counts[col as usize], 1);
            let mut fork = std::mem::replace(last, col) as usize;
            if fork != NONE as usize {
                while sets[fork] as usize != fork {
                    sets[fork] = sets[sets[fork] as usize];
                    fork = sets[fork] as usize;
                }
                add(&mut counts[fork], -1);
            }
        }
        let parent = parents[col as usize];
        if parent != NONE {
            sets[col as usize] = parent;
            add(&mut counts[parent as usize], -1);
        }
    }
    for (col, &parent) in parents.iter().enumerate().filter(|(_, parent)| **parent != NONE) {
        counts[parent as usize] = counts[parent as usize].wrapping_add(counts[col]);
    }
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descriptor::FillMode;
    use crate::{Settings, SparseMatrix, SparsePattern};
    use sparsely_core::solvers::EliminationTree;

    #[test]
    fn counts_agree_with_those_of_core() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 1..80 {
            let mut entry = |_| (rng.usize(..len), rng.usize(..len));
            let lower =
                (0..len * (1 + len % 3)).map(&mut entry).map(|(i, j)| (i.max(j), i.min(j), 1.0));
            let a: SparseMatrix = SparseMatrix::from_triplets((len, len), lower).unwrap();
            let mut order: Vec<u32> = (0..len as u32).collect();
            rng.shuffle(&mut order);

            let scratch = &mut vec![0; EliminationTree::workspace(len, a.nnz())];
            let plain = EliminationTree::new(a.pattern(), FillMode::Lower, &order, scratch);
            let allocator = &mut Allocator::new(&Settings::new());
            let graph = Graph::of(&a.pattern().as_any(), allocator).unwrap();
            let tree = Tree::new(&graph, &order.clone().try_into().unwrap(), allocator).unwrap();
            assert_eq!(tree.entries(), plain.unwrap().sizes().factor_len() as u64);
        }
    }
}
