//! The product of two sparse matrices.
//!
//! Each thread has a mark and a sum for every column of `C`. A row's values are summed in the order
//! of `sparsely-core`.

mod columns;
mod engine;
mod factors;

use super::gather::gather;
use crate::analysis::{RowList, Rows, Walk, recast};
use crate::descriptor::{IndexBase, Operation};
use crate::internal::Operator;
use crate::runtime::allocator::Allocator;
use crate::{
    AnyPattern, Array, CsrPattern, CsrVec, Error, Index, Matrix, Pattern, Scalar, Settings,
};
use crate::{SparsePattern, Spgemm, SpgemmValues, Storage};
use engine::{Analysis, Product, multiply};
use factors::Factors;

const AS_STORED: Operator = Operator::general(Operation::None);

/// The product `A B` as CSR with sorted rows, with the default [`Settings`].
///
/// The operands may have any format, so either may be a transpose. Entries that cancel stay, as
/// zeros.
///
/// ```
/// use sparsely_std::{SparseMatrix, spgemm};
///
/// let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 1.0), (0, 1, 2.0), (1, 1, 3.0)])?;
/// assert_eq!(spgemm(&a, &a)?.values(), [1.0, 8.0, 9.0]);
/// assert_eq!(spgemm(&a.t(), &a)?.values(), [1.0, 2.0, 2.0, 13.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
///
/// # Errors
/// The shapes do not agree, the offset type of `A` cannot hold the number of entries, or `C` passes
/// the memory budget.
pub fn spgemm<T: Scalar, P: SparsePattern>(
    a: &Matrix<P, impl Storage<Item = T>>,
    b: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
) -> Result<CsrVec<T, P::Index, P::Offset>, Error> {
    Settings::new().spgemm(a, b)
}

impl Settings {
    /// [`spgemm`] with these settings.
    ///
    /// # Errors
    /// As [`spgemm`].
    pub fn spgemm<T: Scalar, P: SparsePattern>(
        &self,
        a: &Matrix<P, impl Storage<Item = T>>,
        b: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    ) -> Result<CsrVec<T, P::Index, P::Offset>, Error> {
        Array::B.check_shape((a.shape().1, b.shape().1), b.shape())?;
        let values = SpgemmValues::new(T::ONE, a.values(), b.values());
        self.multiply([&a.pattern().as_any(), &b.pattern().as_any()], None, values, IndexBase::Zero)
    }

    /// Computes `C = alpha A B + beta D` in one call.
    ///
    /// # Errors
    /// As [`spgemm`], or a value array has the wrong length.
    pub fn spgemm_with<T: Scalar, I: Index, O: Index>(
        &self,
        product: Spgemm<'_, I, O>,
        values: SpgemmValues<'_, T>,
    ) -> Result<CsrVec<T, I, O>, Error> {
        let ((_, a, b), (_, d)) = (values.product(), values.addend());
        product.check_values(a.len(), b.len(), d.len())?;
        let ([a, b], d) =
            (product.factors().map(AnyPattern::Csr), product.addend().map(AnyPattern::Csr));
        self.multiply([&a, &b], d.as_ref().map(|d| d as &dyn Walk), values, product.get_base())
    }

    fn multiply<T: Scalar, I: Index, O: Index>(
        &self,
        factors: [&dyn Walk; 2],
        addend: Option<&dyn Walk>,
        values: SpgemmValues<'_, T>,
        base: IndexBase,
    ) -> Result<CsrVec<T, I, O>, Error> {
        if const { size_of::<I>() <= size_of::<u32>() } {
            let (Product { shape, offsets, cols, .. }, c) =
                in_one_call::<T, u32>(factors, addend, values, self)?;
            Matrix::new(pattern_of(shape, base, &offsets, cols)?, c)
        } else {
            let (Product { shape, offsets, cols, .. }, c) =
                in_one_call::<T, u64>(factors, addend, values, self)?;
            Matrix::new(pattern_of(shape, base, &offsets, cols)?, c)
        }
    }
}

/// An operand as CSR with columns of type `N`: as it is stored, or else copied.
enum Operand<'a, T, N> {
    Stored(Rows<'a, N>, &'a [T]),
    Listed(RowList<N>, &'a [T], Vec<T>),
}

impl<'a, T: Scalar, N: Index> Operand<'a, T, N> {
    fn new(
        pattern: &'a dyn Walk,
        values: &'a [T],
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        if let Some(rows) = pattern.stored_rows(AS_STORED).and_then(|rows| rows.of_width()) {
            return Ok(Self::Stored(rows, values));
        }
        let list = RowList::new(pattern, AS_STORED, allocator)?;
        let mut ordered = allocator.zeros(list.sources.len())?;
        gather(values, &list.sources, &mut ordered, &allocator.settings().pool);
        Ok(Self::Listed(list, values, ordered))
    }

    fn parts(&self) -> (Rows<'_, N>, &[T]) {
        match self {
            Self::Stored(rows, values) => (*rows, values),
            Self::Listed(list, values, _) if list.sources.is_empty() => (list.rows(), values),
            Self::Listed(list, _, ordered) => (list.rows(), ordered),
        }
    }
}

fn in_one_call<T: Scalar, N: Index>(
    factors: [&dyn Walk; 2],
    addend: Option<&dyn Walk>,
    values: SpgemmValues<'_, T>,
    settings: &Settings,
) -> Result<(Product<N>, Vec<T>), Error> {
    let allocator = &mut Allocator::new(settings);
    let ((alpha, a, b), (beta, d)) = (values.product(), values.addend());
    let (a, b) = (Operand::new(factors[0], a, allocator)?, Operand::new(factors[1], b, allocator)?);
    let d = addend.map(|addend| Operand::new(addend, d, allocator)).transpose()?;
    let ((a, a_values), (b, b_values), (d, d_values)) =
        (a.parts(), b.parts(), d.as_ref().map(Operand::parts).unzip());
    let values =
        SpgemmValues::new(alpha, a_values, b_values).plus(beta, d_values.unwrap_or_default());
    multiply(Factors::new(a, b, d), Some(&values), allocator)
}

/// The pattern of `C` in the caller's types and base.
fn pattern_of<N: Index, I: Index, O: Index>(
    shape: (usize, usize),
    base: IndexBase,
    offsets: &[u64],
    mut cols: Vec<N>,
) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
    let (first, last_col) = (base as usize, shape.1.saturating_sub(1));
    if cols.len() > O::LIMIT - first || last_col > I::LIMIT.min(N::LIMIT) - first {
        return Err(Error::IndexOverflow);
    }
    if first > 0 {
        cols.iter_mut().for_each(|col| *col = N::truncate(col.to_usize() + first));
    }
    let offsets = offsets.iter().map(|&offset| O::truncate(offset as usize + first)).collect();
    Ok(CsrPattern::assume_valid(shape, base, offsets, recast(cols)))
}

/// `C = alpha A B + beta D` for fixed patterns, with values that may change at each run.
#[derive(Debug)]
pub struct SpgemmPlan<T> {
    analysis: AnyAnalysis<T>,
    /// The lengths of the values of `A`, `B` and `D`.
    slots: [usize; 3],
    base: IndexBase,
    settings: Settings,
}

#[derive(Debug)]
enum AnyAnalysis<T> {
    Narrow(Analysis<T, u32>),
    Wide(Analysis<T, u64>),
}

impl<T: Scalar> SpgemmPlan<T> {
    /// Copies the patterns, and finds that of `C`.
    ///
    /// # Errors
    /// They pass the memory budget.
    pub fn new<I: Index, O: Index>(
        product: Spgemm<'_, I, O>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let ([a, b], d) =
            (product.factors().map(AnyPattern::Csr), product.addend().map(AnyPattern::Csr));
        let slots = [Pattern::slots(&a), Pattern::slots(&b), d.as_ref().map_or(0, Pattern::slots)];
        let analysis = AnyAnalysis::new([&a, &b], d.as_ref().map(|d| d as &dyn Walk), settings)?;
        Ok(Self { analysis, slots, base: product.get_base(), settings: settings.clone() })
    }

    /// The number of entries of `C`, and so the length of its values.
    pub fn slots(&self) -> usize {
        match &self.analysis {
            AnyAnalysis::Narrow(analysis) => analysis.product.cols.len(),
            AnyAnalysis::Wide(analysis) => analysis.product.cols.len(),
        }
    }

    /// A copy of the pattern of `C`, whose rows are sorted.
    ///
    /// # Errors
    /// The index types are too narrow, or the copy passes the memory budget.
    pub fn to_pattern<O: Index, I: Index>(&self) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
        match &self.analysis {
            AnyAnalysis::Narrow(analysis) => self.copy_of(&analysis.product),
            AnyAnalysis::Wide(analysis) => self.copy_of(&analysis.product),
        }
    }

    fn copy_of<N: Index, O: Index, I: Index>(
        &self,
        c: &Product<N>,
    ) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
        let cols = Allocator::new(&self.settings).collect(c.cols.len(), c.cols.iter().copied())?;
        pattern_of(c.shape, self.base, &c.offsets, cols)
    }

    /// Runs the numeric stage, which writes the values of `C` to `c`.
    ///
    /// # Errors
    /// An array has the wrong length. `c` is then untouched.
    pub fn run(&mut self, values: SpgemmValues<'_, T>, c: &mut [T]) -> Result<(), Error> {
        let ((_, a, b), (_, d)) = (values.product(), values.addend());
        Array::A.check_length(self.slots[0], a.len())?;
        Array::B.check_length(self.slots[1], b.len())?;
        Array::D.check_length(self.slots[2], d.len())?;
        Array::C.check_length(self.slots(), c.len())?;
        match &mut self.analysis {
            AnyAnalysis::Narrow(analysis) => analysis.run(&values, c, &self.settings),
            AnyAnalysis::Wide(analysis) => analysis.run(&values, c, &self.settings),
        }
        Ok(())
    }
}

impl<T: Scalar> AnyAnalysis<T> {
    fn new(
        factors: [&dyn Walk; 2],
        addend: Option<&dyn Walk>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        fn analyse<T: Scalar, N: Index>(
            [a, b]: [&dyn Walk; 2],
            addend: Option<&dyn Walk>,
            settings: &Settings,
        ) -> Result<Analysis<T, N>, Error> {
            let allocator = &mut Allocator::new(settings);
            let mut list = |pattern| RowList::new(pattern, AS_STORED, allocator);
            let (factors, addend) = ([list(a)?, list(b)?], addend.map(list).transpose()?);
            Analysis::new(factors, addend, allocator)
        }
        match analyse(factors, addend, settings) {
            Err(Error::IndexOverflow) => analyse(factors, addend, settings).map(Self::Wide),
            narrow => narrow.map(Self::Narrow),
        }
    }
}
