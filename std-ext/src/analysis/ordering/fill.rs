//! Orderings that keep the factors of a matrix sparse.

use bytemuck::cast_slice;

use super::graph::Graph;
use crate::analysis::rows::recast;
use crate::runtime::allocator::Allocator;
use crate::{Error, PermutationVec};

pub(crate) fn amd(graph: &Graph<'_>, allocator: &mut Allocator) -> Result<PermutationVec, Error> {
    // The crate cannot survive a refusal by the allocator, so its arrays are counted first.
    allocator.check(5 * graph.neighbours.len() as u64 + 72 * graph.len() as u64)?;
    let (offsets, neighbours) = (cast_slice(&graph.offsets), cast_slice(&graph.neighbours));
    let pattern = feral_amd::CscPattern::new(graph.len(), offsets, neighbours);
    let order = pattern.and_then(|pattern| feral_amd::amd_order(&pattern).ok());
    let order = recast(order.ok_or(Error::IndexOverflow)?);
    PermutationVec::new(order, allocator.with_capacity(graph.len())?)
}
