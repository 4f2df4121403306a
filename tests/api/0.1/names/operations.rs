//! The manual names `sparsely_std::spgemm` and `SolvePlan::with_options` without their arguments,
//! which have changed since.

use sparsely_std::descriptor::{FillMode, IndexBase::Zero, Operation, Order};
use sparsely_std::*;

use crate::Outcome;

type Indices = Vec<u32>;
type Values = Vec<f64>;
const N: Operation = Operation::None;

const CONSTANT: Result<CsrPattern<&[u16], &[u16]>, Error> =
    CsrPattern::<&[u16], &[u16]>::new_const((1, 1), Zero, &[0, 1], &[0]);

fn formats(i: Indices, values: FixedVec<f64, 8>, any: Sparse<Indices, Indices, Values>) -> Outcome {
    let (shape, i, v) = ((2, 2), &i[..], &values[..]);
    let _: Coo<_, _> = Matrix::new(CooPattern::new(shape, Zero, i, i)?, v)?;
    let _: CooAos<_, _> = Matrix::new(CooAosPattern::new(shape, Zero, i)?, v)?;
    let csr: Csr<_, _, _> = Matrix::new(CsrPattern::new(shape, Zero, i, i)?, v)?;
    let _: Csc<_, _, _> = csr.transposed();
    let _: Ell<_, _> = Matrix::new(EllPattern::new(shape, Zero, 1, i)?, v)?;
    let _: Option<(BlockedEll<Indices, Values>, Hyb<Indices, Values>)> = None;
    let _: Dense<_> = Matrix::new(DensePattern::with_leading(shape, Order::Row, 4)?, v)?;
    let _: &AnyPattern<Indices, Indices> = any.pattern();
    Ok(())
}

fn conversions(a: CsrVec<f64>, dense: &mut DenseVec<f64>, scratch: &mut [usize]) -> Outcome {
    let conversion = Conversion::new().max_memory(Settings::new().get_max_memory());
    let _: usize = conversion.workspace(SparseFormat::Coo, &a);
    conversion.sizes(SparseFormat::Coo, &a, scratch)?;
    let _: Coo<_, _> = conversion.convert_in(&a, ([0u16; 8], [0u16; 8]), [0.0; 8], scratch)?;
    let _: EllPattern<Indices> = conversion.convert_pattern_in(a.pattern(), vec![], scratch)?;
    conversion.to_dense(&a, dense)?;
    let _: SparseVec<f64> = conversion.convert_to(SparseFormat::Hyb, &a)?;
    let _: DenseVec<f64> = conversion.to_dense_vec(&a, Order::Row)?;

    let mut builder = Builder::new((2, 2));
    builder.add(0, 0, 1.0)?;
    builder.set(0, 1, 1.0)?;
    builder.remove(0, 0);
    let _: CscVec<f64> = builder.freeze(conversion)?;
    let _: CscVec<f64> = Assembly::new().symmetry(Symmetry::Symmetric).assemble(&a)?;
    Ok(())
}

fn products(mut a: CsrVec<f64>, b: &DenseVec<f64>, c: &mut DenseVec<f64>) -> Outcome {
    spmm(N, 1.0, &a, b, 0.0, c)?;
    sparsely_core::spmm(N, 1.0, &a, b, 0.0, c)?;
    sddmm(SddmmOptions::new(), 1.0, b, b, 0.0, &mut a)?;
    let batch = || Batch::new(*b.pattern(), vec![0.0], 1, 1);
    let sparse = Batch::new(a.pattern().view(), a.values(), 1, 1)?;
    spmm_batched(N, 1.0, &sparse, &batch()?, 0.0, &mut batch()?)?;

    let product = || Spgemm::new(a.pattern(), a.pattern());
    let values = SpgemmValues::new(1.0, a.values(), a.values());
    let scratch = &mut vec![0; product()?.workspace()];
    let symbolic = product()?.count([0u32; 9], scratch)?.symbolic([0u32; 9], scratch)?;
    symbolic.numeric(values, c.values_mut(), scratch)?;
    let _: CsrVec<f64> = heap::spgemm(product()?, values)?;
    use sparsely_std::spgemm as _;
    Ok(())
}

fn solves(a: CsrVec<f64>, b: &DenseVec<f64>, c: &mut DenseVec<f64>, x: &mut [f64]) -> Outcome {
    let (v, layout) = (a.values(), Interleaved::new(9, 2));
    spsm(FillMode::Lower, 1.0, &a, N, b, c, &mut vec![0; solve_workspace(a.pattern())])?;
    TriangularSolver::new(a.pattern(), FillMode::Lower, [0; 8])?.spsv(1.0, v, v, x)?;
    let mut scratch = vec![0.0; layout.gpsv_workspace()];
    gtsv_interleaved(Default::default(), layout, [v; 3], x, &mut scratch)?;
    gpsv_interleaved(Default::default(), layout, [v; 5], x, &mut scratch)?;
    heap::spsv(FillMode::Lower, 1.0, &a, v, x)?;
    heap::spsm(FillMode::Lower, 1.0, &a, N, b, c)?;
    heap::gtsv_interleaved(Default::default(), layout, [v; 3], x)?;
    match heap::gpsv_interleaved(Default::default(), layout, [v; 5], x) {
        Err(Error::ZeroPivot { row: 0 } | Error::Singular { system: 0, .. }) => Ok(()),
        Err(Error::IndexOverflow | Error::Budget { .. }) | _ => Ok(()),
    }
}

fn plans(a: CsrVec<f64>, b: &DenseVec<f64>, c: &mut DenseVec<f64>, y: &mut [f64]) -> Outcome {
    let (pattern, v, on) = (a.pattern(), a.values(), &Settings::new());
    SpmvPlan::new(pattern, SpmvOptions::new().expected_runs(3), on)?.run(1.0, v, v, 0.0, y)?;
    SpmmPlan::new(pattern, N, on)?.run(1.0, v, b, 0.0, c)?;
    let _: &str = PackedSpmvPlan::new(&a, N, on)?.form();
    let mut plan = SolvePlan::new(pattern, FillMode::Lower, on)?;
    plan.spsv(1.0, v, v, y)?;
    plan.with_options(pattern, FillMode::Lower)?;
    PackedSolvePlan::new(&a, FillMode::Lower, on)?.spsv(1.0, v, y)?;
    SpgemmPlan::new(Spgemm::new(pattern, pattern)?, on)?.run(SpgemmValues::new(1.0, v, v), y)?;
    SddmmPlan::new(pattern, SddmmOptions::new(), on)?.run(1.0, b, b, 0.0, y)?;
    GtsvPlan::new(Default::default(), Interleaved::new(9, 2), on)?.run([v; 3], y)?;
    Ok(GpsvPlan::new(Default::default(), Interleaved::new(9, 2), on)?.run([v; 5], y)?)
}

fn nalgebra(csr: nalgebra_sparse::CsrMatrix<f64>, coo: nalgebra_sparse::CooMatrix<f64>) -> Outcome {
    let ours: CsrVec<f64, usize> = csr.into_sparsely()?;
    nalgebra_sparse::CsrMatrix::from_sparsely(ours)?;
    coo.into_sparsely()?;
    Ok(())
}
