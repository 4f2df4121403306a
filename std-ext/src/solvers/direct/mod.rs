//! Factorisations on the host, behind one interface: analyse, factor, solve.

mod cholesky;
mod dense;
mod lu;
mod schedule;
mod simple;

use std::borrow::Cow;

use super::system::{Survey, System, rows};
use crate::analysis::fronts::{Fronts, Reading, Tree};
use crate::analysis::ordering::fill;
use crate::analysis::ordering::graph::Graph;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::{CsrPattern, Error, Real, Scalar, Settings, SparsePattern, Value};
use cholesky::Cholesky;
use lu::Lu;
use simple::Simple;

/// With fewer flops for each entry of `L`, supernodes are too small to pay.
const SUPERNODAL_FLOPS: f64 = 40.0;

/// The first half of an analysis: an ordering, and what it would cost.
#[derive(Debug)]
pub(crate) struct Ordered {
    pub(crate) tree: Tree,
    /// For LU, the row with which each column is eliminated.
    matching: Option<Vec<u32>>,
}

impl Ordered {
    /// For LU if it `pivots`. Otherwise every entry must have a mirror image.
    pub(crate) fn new<T: Scalar>(
        system: &System<T>,
        pivots: bool,
        survey: &Survey,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (a, allocator) = (rows(&system.a), &mut Allocator::new(settings));
        let matched = match pivots {
            true => lu::matching(
                a,
                system.a.values(),
                &system.diagonal,
                survey.is_hermitian(),
                allocator,
            )?,
            false => None,
        };
        let (offsets, base) = (system.a.pattern().offsets(), system.a.pattern().base());
        let graph = match &matched {
            None if survey.is_mirrored => system.graph(),
            None => Graph::of(system.a.as_any().pattern(), allocator)?,
            Some(rows) => {
                let cols: Vec<u32> = allocator
                    .collect(a.cols.len(), a.cols.iter().map(|&col| rows[col as usize]))?;
                Graph::of(
                    &CsrPattern::assume_valid(a.shape, base, offsets, &cols[..]).as_any(),
                    allocator,
                )?
            }
        };
        let tree = Tree::new(&graph, &fill::amd(&graph, allocator)?, allocator)?;
        let matching = pivots.then(|| matched.unwrap_or_else(|| (0..a.shape.0 as u32).collect()));
        Ok(Self { tree, matching })
    }

    pub(crate) fn pivots(&self) -> bool {
        self.matching.is_some()
    }

    /// The least that the factors take, in bytes.
    pub(crate) fn memory<T>(&self) -> u64 {
        bytes_of::<T>(self.tree.entries()).saturating_mul(1 + u64::from(self.pivots()))
    }
}

#[derive(Debug)]
pub(crate) enum Direct<T> {
    Simple(Simple<T>),
    Supernodal(Cholesky<T>),
    Lu(Lu<T>),
}

impl<T: Scalar> Direct<T> {
    /// Finishes the analysis. A factor past the budget is refused here, before it is allocated.
    pub(crate) fn new(
        system: &System<T>,
        ordered: &Ordered,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (a, tree, allocator) = (rows(&system.a), &ordered.tree, &mut Allocator::new(settings));
        allocator.check(ordered.memory::<T>())?;
        let (direct, (factor, scratch)) = if let Some(matching) = &ordered.matching {
            let lu = Lu::new(
                Fronts::new(tree, a, Reading::Matched(matching), allocator)?,
                matching.clone(),
            )?;
            let memory = lu.memory();
            (Self::Lu(lu), memory)
        } else if tree.flops() <= SUPERNODAL_FLOPS * tree.entries() as f64
            && tree.entries() < 1 << 30
        {
            return Simple::new(&system.a, tree, allocator).map(Self::Simple);
        } else {
            let cholesky = Cholesky::new(Fronts::new(tree, a, Reading::Lower, allocator)?);
            let memory = cholesky.memory();
            (Self::Supernodal(cholesky), memory)
        };
        allocator.check(factor.saturating_add(scratch)).map(|()| direct)
    }

    /// Factors the values of `system`. The pivots must be positive if it should be `definite`.
    pub(crate) fn factor(
        &mut self,
        system: &System<T>,
        definite: bool,
        settings: &Settings,
    ) -> Result<(), Error> {
        let symmetric =
            || if definite { Ok(system.a.values().into()) } else { regularised(system, settings) };
        match self {
            Self::Simple(simple) => simple.factor(&symmetric()?, definite),
            Self::Supernodal(cholesky) => cholesky.factor(&symmetric()?, definite, settings),
            Self::Lu(lu) => lu.factor(rows(&system.a), system.a.values(), settings),
        }
    }

    /// Overwrites each column of `x`, which has `len` elements, with its solution.
    pub(crate) fn solve(&self, x: &mut [T], len: usize, settings: &Settings) -> Result<(), Error> {
        /// The columns that share each pass over the factor.
        const TOGETHER: usize = 8;

        let results = settings.pool.map(x.chunks_mut(TOGETHER * len.max(1)), |x| match self {
            Self::Simple(simple) => x.chunks_mut(len).try_for_each(|x| simple.solve(x)),
            Self::Supernodal(cholesky) => cholesky.solve(x, settings),
            Self::Lu(lu) => lu.solve(x, settings),
        });
        results.into_iter().collect()
    }

    /// A column that LU has found to depend on the others.
    pub(crate) fn dependent(&self) -> Option<usize> {
        if let Self::Lu(lu) = self { lu.dependent } else { None }
    }
}

/// The values with each zero on the diagonal replaced, so that a saddle point becomes quasi-definite.
/// It gets a small part of what eliminating its neighbours would give it, and refinement undoes that.
fn regularised<'a, T: Scalar>(
    system: &'a System<T>,
    settings: &Settings,
) -> Result<Cow<'a, [T]>, Error> {
    let (a, values) = (rows(&system.a), system.a.values());
    let pivot = |row: usize| values[system.diagonal[row] as usize].re();
    let mut gaps = (0..a.shape.0).filter(|&row| pivot(row) == Value::ZERO).peekable();
    if gaps.peek().is_none() {
        return Ok(values.into());
    }
    let mut altered = settings.room(values.len())?;
    altered.extend_from_slice(values);
    for row in gaps {
        let terms = a.span(row).map(|slot| (values[slot].abs(), pivot(a.cols[slot] as usize)));
        let terms =
            terms.filter(|term| term.1 != Value::ZERO).map(|(size, pivot)| size * (size / pivot));
        let schur = terms.fold(T::Real::ZERO, |sum, term| sum - term);
        if schur == Value::ZERO {
            return Err(Error::ZeroPivot { row });
        }
        altered[system.diagonal[row] as usize] = T::from_real(schur * T::Real::EPSILON.sqrt());
    }
    Ok(altered.into())
}
