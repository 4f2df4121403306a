//! `core`'s `LDLᵀ` with arrays of its own, for factors that are too sparse for supernodes.

use sparsely_core::solvers::{EliminationTree, Ldlt, LdltAnalysis, LdltSizes};

use crate::analysis::fronts::Tree;
use crate::descriptor::FillMode;
use crate::runtime::allocator::Allocator;
use crate::{CsrVec, Error, Scalar, Value};

#[derive(Debug)]
pub(crate) struct Simple<T> {
    sizes: LdltSizes,
    indices: Vec<u32>,
    /// The row of each step.
    order: Vec<u32>,
    factor: Vec<T>,
    work: Vec<T>,
}

impl<T: Scalar> Simple<T> {
    pub(super) fn new(
        a: &CsrVec<T>,
        tree: &Tree,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let order: Vec<u32> = allocator.collect(a.nrows(), tree.order.order().iter().copied())?;
        let scratch = &mut allocator.zeros(EliminationTree::workspace(a.nrows(), a.nnz()))?;
        let tree = EliminationTree::new(a.pattern(), FillMode::Lower, &order, scratch)?;
        let sizes = tree.sizes();
        let mut indices = allocator.zeros(sizes.analysis_len())?;
        let (factor, work) = (allocator.zeros(sizes.factor_len())?, allocator.zeros(sizes.rows)?);
        tree.analyse(&mut indices)?;
        Ok(Self { sizes, indices, order, factor, work })
    }

    pub(super) fn factor(&mut self, values: &[T], definite: bool) -> Result<(), Error> {
        let analysis = LdltAnalysis::from_raw(self.sizes, FillMode::Lower, &self.indices)?;
        analysis.factor(values, None, &mut self.factor, &mut self.work)?;
        // The factor starts with the inverse of each step's pivot.
        let mut pivots = self.order.iter().zip(&self.factor).filter(|_| definite);
        let negative = pivots.find(|(_, inverse)| inverse.re() < Value::ZERO);
        negative.map_or(Ok(()), |(&row, _)| Err(Error::NotPositive { row: row as usize }))
    }

    pub(super) fn solve(&self, x: &mut [T]) -> Result<(), Error> {
        let analysis = LdltAnalysis::from_raw(self.sizes, FillMode::Lower, &self.indices)?;
        Ldlt::from_raw(analysis, &self.factor)?.solve_in_place(x)
    }
}
