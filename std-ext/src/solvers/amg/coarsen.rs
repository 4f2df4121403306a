//! The tentative prolongator: the near-null vectors, cut along the aggregates and orthonormalised.

use super::aggregate::{aggregate, members};
use super::nodes::Couplings;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;
use crate::solvers::system::csr;
use crate::{CsrVec, Error, Real, Scalar, Settings, Value};

/// The nodes of a level, and the vectors that its smoother cannot damp.
#[derive(Clone, Debug)]
pub(super) struct NearNull<T> {
    /// The first row of each node, and the end of the last.
    pub(super) starts: Vec<u32>,
    /// The number of vectors.
    pub(super) count: usize,
    /// Their elements, row by row.
    pub(super) values: Vec<T>,
}

/// What new values do not change in the step from one level to the next.
#[derive(Debug)]
pub(super) struct Coarsening<T> {
    pub(super) tentative: CsrVec<T>,
    /// Entries that are no stronger do not smooth the prolongator.
    pub(super) threshold: f32,
    /// The near-null vector, if there is just one.
    pub(super) vector: Option<Vec<T>>,
}

impl<T: Scalar> NearNull<T> {
    /// The step to the next level, and that level's vectors.
    pub(super) fn coarsen(
        self,
        a: Rows<'_>,
        strengths: &[f32],
        threshold: f32,
        settings: &Settings,
    ) -> Result<(Coarsening<T>, Self), Error> {
        let (allocator, nodes) = (&mut Allocator::new(settings), self.starts.len() - 1);
        let (aggregates, count) = if nodes == a.shape.0 {
            aggregate(a, strengths, threshold, allocator)?
        } else {
            let graph = Couplings::of_blocks(a, strengths, &self.starts, allocator)?;
            let pattern = Rows::new((nodes, nodes), 0, &graph.offsets, &graph.nodes);
            aggregate(pattern.ok_or(Error::IndexOverflow)?, &graph.strengths, threshold, allocator)?
        };
        let (ends, members) = members(&aggregates, count, &self.starts, allocator)?;

        let width = self.count;
        let mut q = allocator.collect(self.values.len(), self.values.iter().copied())?;
        let values = allocator.with_capacity(count * width * width)?;
        let mut coarse = Self { starts: allocator.with_capacity(count + 1)?, count: width, values };
        coarse.starts.push(0);
        for bounds in ends.windows(2) {
            let rows = &members[bounds[0] as usize..bounds[1] as usize];
            orthonormalise(&mut q, width, rows, &mut coarse.values);
            coarse.starts.push((coarse.values.len() / width) as u32);
        }

        let mut offsets = allocator.with_capacity(a.shape.0 + 1)?;
        let (mut cols, mut values) =
            (allocator.with_capacity(q.len())?, allocator.with_capacity(q.len())?);
        offsets.push(0);
        for (bounds, &aggregate) in self.starts.windows(2).zip(&aggregates) {
            let own = coarse.starts.get(aggregate as usize..).map_or(0..0, |from| from[0]..from[1]);
            for row in bounds[0] as usize..bounds[1] as usize {
                for (col, &value) in
                    own.clone().zip(&q[row * width..]).filter(|entry| *entry.1 != T::ZERO)
                {
                    cols.push(col);
                    values.push(value);
                }
                offsets.push(cols.len() as u32);
            }
        }
        coarse.starts.dedup();
        let tentative = csr((a.shape.0, coarse.values.len() / width), offsets, cols, values)?;
        Ok((
            Coarsening { tentative, threshold, vector: (width == 1).then_some(self.values) },
            coarse,
        ))
    }
}

/// Gram-Schmidt on these `rows` of `q`, which has `width` columns. The independent vectors move to
/// the first columns, and each appends its row of the triangular factor to `r`.
fn orthonormalise<T: Scalar>(q: &mut [T], width: usize, rows: &[u32], r: &mut Vec<T>) {
    let (starts, first) = (rows.iter().map(|&row| row as usize * width), r.len());
    let dot = |q: &[T], i: usize, j: usize| {
        starts.clone().fold(T::ZERO, |sum, at| sum + q[at + i].conj() * q[at + j])
    };
    let mut rank = 0;
    for col in 0..width {
        let before = dot(q, col, col).re();
        for earlier in 0..rank {
            let along = dot(q, earlier, col);
            r[first + earlier * width + col] = along;
            for at in starts.clone() {
                let part = along * q[at + earlier];
                q[at + col] -= part;
            }
        }
        let after = dot(q, col, col).re();
        if after > before * Real::EPSILON && after > Value::ZERO {
            let norm = after.sqrt();
            starts.clone().for_each(|at| q[at + rank] = q[at + col].over_real(norm));
            r.extend((0..width).map(|at| if at == col { T::from_real(norm) } else { T::ZERO }));
            rank += 1;
        }
    }
}
