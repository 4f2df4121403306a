//! A product of sparse matrices, whatever their index widths.

use sparsely_gpu::{self as gpu, Device};
use sparsely_std::descriptor::IndexBase;
use sparsely_std::{AnyPattern, CsrPattern, CsrVec, Error, Index, Scalar, Settings, SparseVec};
use sparsely_std::{Spgemm, SpgemmPlan, SpgemmValues};

use super::stored::{Stored, from_csr};
use crate::failure::Failure;

/// The patterns of `A B + D`, and each way to compute it.
pub trait SparseProduct<T> {
    /// All stages in one call.
    fn multiply(
        &self,
        values: SpgemmValues<'_, T>,
        settings: &Settings,
    ) -> Result<Stored<T>, Error>;

    /// The values of the result, by the kernel of `sparsely-core`.
    fn multiply_plainly(&self, values: SpgemmValues<'_, T>) -> Result<Vec<T>, Error>;

    fn plan(&self, settings: &Settings) -> Result<SpgemmPlan<T>, Error>;

    /// With a `budget`, the plan takes no more bytes than that.
    fn gpu_plan(&self, budget: Option<u64>, device: &Device)
    -> Result<gpu::SpgemmPlan<T>, Failure>;

    /// The result of a GPU's plan, given its `values`.
    fn download(&self, plan: &gpu::SpgemmPlan<T>, values: Vec<T>) -> Result<Stored<T>, Failure>;
}

/// The product of `a` and `b`, perhaps plus `d`, with a result that counts from `base`.
///
/// All are CSR, and have the same widths.
pub fn sparse_product<'a, T: Scalar>(
    [a, b]: [&'a Stored<T>; 2],
    d: Option<&'a Stored<T>>,
    base: IndexBase,
) -> Result<Box<dyn SparseProduct<T> + 'a>, Error> {
    use Stored::{Narrow, Wide, WideOffsets};
    let has_d = d.is_some();
    match (a, b, d.unwrap_or(b)) {
        (Narrow(a), Narrow(b), Narrow(d)) => typed([a, b], has_d.then_some(d), base, Narrow),
        (WideOffsets(a), WideOffsets(b), WideOffsets(d)) => {
            typed([a, b], has_d.then_some(d), base, WideOffsets)
        }
        (Wide(a), Wide(b), Wide(d)) => typed([a, b], has_d.then_some(d), base, Wide),
        _ => unreachable!("the operands are loaded in the same widths"),
    }
}

fn typed<'a, T: Scalar, I: Index, O: Index>(
    [a, b]: [&'a SparseVec<T, I, O>; 2],
    d: Option<&'a SparseVec<T, I, O>>,
    base: IndexBase,
    store: fn(SparseVec<T, I, O>) -> Stored<T>,
) -> Result<Box<dyn SparseProduct<T> + 'a>, Error> {
    let product = patterns([a.pattern(), b.pattern()], d.map(|d| d.pattern()))?.base(base);
    Ok(Box::new(Typed { product, store }))
}

fn patterns<'a, I: Index, O: Index>(
    [a, b]: [&'a AnyPattern<Vec<O>, Vec<I>>; 2],
    d: Option<&'a AnyPattern<Vec<O>, Vec<I>>>,
) -> Result<Spgemm<'a, I, O>, Error> {
    let product = Spgemm::new(csr(a), csr(b))?;
    d.map_or(Ok(product), |d| product.plus(csr(d)))
}

fn csr<O, I>(pattern: &AnyPattern<O, I>) -> &CsrPattern<O, I> {
    let AnyPattern::Csr(csr) = pattern else { unreachable!("the operands are loaded as CSR") };
    csr
}

struct Typed<'a, T, I, O> {
    product: Spgemm<'a, I, O>,
    store: fn(SparseVec<T, I, O>) -> Stored<T>,
}

impl<T: Scalar, I: Index, O: Index> SparseProduct<T> for Typed<'_, T, I, O> {
    fn multiply(
        &self,
        values: SpgemmValues<'_, T>,
        settings: &Settings,
    ) -> Result<Stored<T>, Error> {
        from_csr(settings.spgemm_with(self.product, values)?).map(self.store)
    }

    fn multiply_plainly(&self, values: SpgemmValues<'_, T>) -> Result<Vec<T>, Error> {
        Ok(sparsely_std::heap::spgemm(self.product, values)?.into_parts().1)
    }

    fn plan(&self, settings: &Settings) -> Result<SpgemmPlan<T>, Error> {
        SpgemmPlan::new(self.product, settings)
    }

    fn gpu_plan(
        &self,
        budget: Option<u64>,
        device: &Device,
    ) -> Result<gpu::SpgemmPlan<T>, Failure> {
        Ok(match budget {
            Some(budget) => gpu::SpgemmPlan::with_max_memory(self.product, budget, device),
            None => gpu::SpgemmPlan::new(self.product, device),
        }?)
    }

    fn download(&self, plan: &gpu::SpgemmPlan<T>, values: Vec<T>) -> Result<Stored<T>, Failure> {
        Ok(from_csr(CsrVec::new(plan.to_pattern()?, values)?).map(self.store)?)
    }
}

/// `A B`, on the CPU.
pub fn spgemm<T: Scalar>(
    a: &Stored<T>,
    b: &Stored<T>,
    settings: &Settings,
) -> Result<Stored<T>, Error> {
    let values = SpgemmValues::new(T::ONE, a.values(), b.values());
    sparse_product([a, b], None, IndexBase::Zero)?.multiply(values, settings)
}
