//! The undirected graph of a square pattern.

use std::borrow::Cow;

use crate::Error;
use crate::analysis::row_list::RowList;
use crate::analysis::walk::Walk;
use crate::descriptor::Operation;
use crate::internal::Operator;
use crate::runtime::allocator::Allocator;

/// The pattern of `A + Aᵀ`, with sorted rows and no repeats. A vertex may be its own neighbour.
#[derive(Debug)]
pub(crate) struct Graph<'a> {
    pub(crate) offsets: Cow<'a, [u32]>,
    pub(crate) neighbours: Cow<'a, [u32]>,
}

impl Graph<'_> {
    pub(crate) fn of(pattern: &dyn Walk, allocator: &mut Allocator) -> Result<Self, Error> {
        let (len, width) = pattern.shape();
        if len != width {
            return Err(Error::NotSquare);
        }
        let mut list = |op| RowList::<u32>::new(pattern, Operator::general(op), allocator);
        let (rows, cols) = (list(Operation::None)?, list(Operation::Transpose)?);
        let mut offsets = allocator.with_capacity(len + 1)?;
        let mut neighbours = allocator.with_capacity(2 * rows.cols.len())?;
        let mut both = Vec::new();
        offsets.push(0);
        for vertex in 0..len {
            let (row, col) = (rows.cols_of(vertex), cols.cols_of(vertex));
            both.extend_from_slice(row);
            both.extend_from_slice(if row == col { &[] } else { col });
            // Usually two sorted runs, which the stable sort only merges.
            both.sort();
            both.dedup();
            neighbours.append(&mut both);
            offsets.push(neighbours.len() as u32);
        }
        for RowList { offsets, cols, sources, .. } in [rows, cols] {
            allocator.release(4 * (offsets.len() + cols.len() + sources.len()) as u64);
        }
        Ok(Self { offsets: offsets.into(), neighbours: neighbours.into() })
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn around(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.neighbours[self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize]
    }
}
