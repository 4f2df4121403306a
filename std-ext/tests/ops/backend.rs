//! The plans as back ends of the shared suite. Every call runs under several settings, which must
//! agree to the bit.

use std::sync::LazyLock;

use sparsely_std::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use sparsely_std::*;
use sparsely_suite::spgemm::Product;
use sparsely_suite::{banded, same_bits, sddmm, solve, spgemm, spmm, spmv};

/// One thread without vectors, and several with each level that there is.
pub static SETTINGS: LazyLock<Vec<Settings>> = LazyLock::new(|| {
    let with = |threads, simd| Settings::new().threads(threads).simd(simd).unwrap();
    let levels = Simd::available().skip(1).map(|simd| with(2, simd));
    [with(1, Simd::Scalar), with(3, Simd::Scalar)].into_iter().chain(levels).collect()
});

/// Runs `work` on a copy of `output` under each of [`SETTINGS`], and keeps the one result.
pub fn under_all_settings<T: Scalar>(
    output: &mut [T],
    work: impl Fn(&Settings, &mut [T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let old = output.to_vec();
    let outcome = work(&SETTINGS[0], output);
    for settings in &SETTINGS[1..] {
        let mut again = old.clone();
        assert_eq!(work(settings, &mut again), outcome, "{settings:?}");
        assert!(same_bits(&again, output), "other bits with {settings:?}");
    }
    outcome
}

/// The plans that borrow a pattern.
pub struct Plans;

/// The plans that copy the values, and the one-call sparse product.
pub struct Packed;

impl<T: Scalar, I: Index, O: Index> spmv::Backend<T, I, O> for Plans {
    fn spmv(
        &self,
        options: SpmvOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(y, |settings, y| {
            SpmvPlan::new(a.pattern(), options, settings)?.run(alpha, a.values(), x, beta, y)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> spmv::Backend<T, I, O> for Packed {
    fn spmv(
        &self,
        options: SpmvOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(y, |settings, y| {
            PackedSpmvPlan::new(&a, options, settings)?.run(alpha, x, beta, y)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> spmm::Backend<T, I, O> for Plans {
    fn spmm(
        &self,
        options: SpmmOptions,
        alpha: T,
        a: &Batch<AnyPattern<&[O], &[I]>, &[T]>,
        b: &Batch<DensePattern, &[T]>,
        beta: T,
        c: &mut Batch<DensePattern, &mut [T]>,
    ) -> Result<(), Error> {
        let (layout, count, stride) = (*c.pattern(), c.count(), c.stride());
        let values = (a.values(), if a.count() == 1 { 0 } else { a.stride() });
        under_all_settings(c.values_mut(), |settings, c| {
            let c = &mut Batch::new(layout, c, count, stride)?;
            SpmmPlan::new(a.pattern(), options, settings)?.run_batched(alpha, values, b, beta, c)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> solve::Backend<T, I, O> for Plans {
    fn spsv(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(y, |settings, y| {
            SolvePlan::new(a.pattern(), options, settings)?.spsv(alpha, a.values(), x, y)
        })
    }

    fn spsm(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        operation_b: Operation,
        b: DenseRef<'_, T>,
        c: DenseMut<'_, T>,
    ) -> Result<(), Error> {
        let (layout, c) = c.into_parts();
        under_all_settings(c, |settings, c| {
            // By way of another plan, so that a shared analysis is tested too.
            let other = SolveOptions::from(options.get_fill_mode()).operation(Operation::Transpose);
            let mut plan =
                SolvePlan::new(a.pattern(), other, settings)?.with_options(a.pattern(), options)?;
            plan.spsm(alpha, a.values(), operation_b, &b, &mut Dense::new(layout, c)?)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> solve::Backend<T, I, O> for Packed {
    fn spsv(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(y, |settings, y| {
            PackedSolvePlan::new(&a, options, settings)?.spsv(alpha, x, y)
        })
    }

    fn spsm(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        operation_b: Operation,
        b: DenseRef<'_, T>,
        c: DenseMut<'_, T>,
    ) -> Result<(), Error> {
        let (layout, c) = c.into_parts();
        under_all_settings(c, |settings, c| {
            let mut plan = PackedSolvePlan::new(&a, options, settings)?;
            plan.spsm(alpha, operation_b, &b, &mut Dense::new(layout, c)?)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> spgemm::Backend<T, I, O> for Plans {
    fn spgemm(
        &self,
        product: Spgemm<'_, I, O>,
        values: &[SpgemmValues<'_, T>],
    ) -> Result<Product<T, I, O>, Error> {
        one_product(|settings| {
            let mut plan = SpgemmPlan::new(product, settings)?;
            let numeric = |&values| {
                let mut c = vec![T::ONE; plan.slots()];
                plan.run(values, &mut c).map(|()| c)
            };
            let values = values.iter().map(numeric).collect::<Result<_, _>>()?;
            let (offsets, cols) = plan.to_pattern()?.into_arrays();
            Ok(Product { offsets, cols, values })
        })
    }
}

impl<T: Scalar, I: Index, O: Index> spgemm::Backend<T, I, O> for Packed {
    fn spgemm(
        &self,
        product: Spgemm<'_, I, O>,
        values: &[SpgemmValues<'_, T>],
    ) -> Result<Product<T, I, O>, Error> {
        one_product(|settings| {
            let mut found = Product { offsets: vec![], cols: vec![], values: vec![] };
            for &values in values {
                let (pattern, c) = settings.spgemm_with(product, values)?.into_parts();
                (found.offsets, found.cols) = pattern.into_arrays();
                found.values.push(c);
            }
            Ok(found)
        })
    }
}

fn one_product<R: PartialEq>(work: impl Fn(&Settings) -> R) -> R {
    let first = work(&SETTINGS[0]);
    SETTINGS[1..].iter().for_each(|settings| assert!(work(settings) == first, "{settings:?}"));
    first
}

impl<T: Scalar, I: Index, O: Index> sddmm::Backend<T, I, O> for Plans {
    fn sddmm(
        &self,
        options: SddmmOptions,
        alpha: T,
        a: DenseRef<'_, T>,
        b: DenseRef<'_, T>,
        beta: T,
        c: Sparse<&[O], &[I], &mut [T]>,
    ) -> Result<(), Error> {
        let (pattern, c) = c.into_parts();
        under_all_settings(c, |settings, c| {
            SddmmPlan::new(&pattern, options, settings)?.run(alpha, &a, &b, beta, c)
        })
    }
}

impl<T: Scalar> banded::Backend<T> for Plans {
    fn gtsv(
        &self,
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 3],
        x: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(x, |settings, x| {
            GtsvPlan::new(algorithm, layout, settings)?.run(diagonals, x)
        })
    }

    fn gpsv(
        &self,
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 5],
        x: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(x, |settings, x| {
            GpsvPlan::new(algorithm, layout, settings)?.run(diagonals, x)
        })
    }
}
