//! Every operation.

use sparsely_core::generate::Generator;
use sparsely_core::*;

use crate::{any, drain, keep};

pub fn all<T: Scalar, I: Index>() {
    // `AnyPattern` leads to the code of each sparse format.
    on::<T, AnyPattern<&[I], &[I]>>();
    on::<T, CsrPattern<&[I], &[I]>>();
    spgemm::<T, I>();

    keep!(Interleaved::with_stride(any(), any(), any()));
    keep!(gtsv_interleaved::<T>(any(), any(), any(), any(), any()));
    keep!(gpsv_interleaved::<T>(any(), any(), any(), any(), any()));

    let generator: &Generator = any();
    let csr: Result<CsrFixed<T, I, 8, 16>, _> = generator.to_csr(any());
    keep!(csr);
    drain(generator.entries::<T>());
}

fn on<T: Scalar, P: SparsePattern>() {
    let (a, b, c) = (any::<&Matrix<P, &[T]>>, any::<&DenseRef<'_, T>>, any::<&mut DenseMut<'_, T>>);
    keep!(spmv(any::<SpmvOptions>(), any(), a(), any(), any(), any()));
    keep!(spmm(any::<SpmmOptions>(), any(), a(), b(), any(), c()));
    keep!(spmm_batched(
        any::<SpmmOptions>(),
        any(),
        any::<&Batch<P, &[T]>>(),
        any::<&Batch<_, &[T]>>(),
        any(),
        any::<&mut Batch<_, &mut [T]>>(),
    ));
    keep!(sddmm(any(), any(), b(), b(), any(), any::<&mut Matrix<P, &mut [T]>>()));

    let options = any::<SolveOptions>;
    keep!(solve_workspace(any::<&P>()));
    keep!(spsv(options(), any(), a(), any(), any(), any()));
    keep!(spsm(options(), any(), a(), any(), b(), c(), any()));
    keep!(TriangularSolver::<P, &[usize]>::with_analysis(any(), options(), any()));
    let solver: &mut TriangularSolver<'_, P, &mut [usize]> = any();
    keep!(solver.set_options(options()), solver.analysis());
    keep!(solver.spsv::<T>(any(), any(), any(), any()));
    keep!(solver.spsm(any(), any(), any(), b(), c()));
}

fn spgemm<T: Scalar, I: Index>() {
    let pattern = any::<&CsrPattern<&[I], &[I]>>;
    keep!(Spgemm::new(pattern(), pattern()), any::<Spgemm<'_, I, I>>().plus(pattern()));
    keep!(any::<Spgemm<'_, I, I>>().count(any::<&mut [I]>(), any()));
    keep!(any::<SpgemmCounted<'_, I, I, &[I]>>().symbolic(any::<&mut [I]>(), any()));
    keep!(any::<&SpgemmSymbolic<'_, I, I, &[I], &[I]>>().numeric::<T>(any(), any(), any()));
}

pub fn quantised<Q: quantised::Quantised, I: Index>() {
    let (a, b) = (any::<&SparseRef<'_, Q, I>>, any::<&DenseRef<'_, Q>>);
    keep!(quantised::spmv(any::<SpmvOptions>(), a(), any(), any()));
    keep!(quantised::spmm(any::<SpmmOptions>(), a(), b(), any::<&mut DenseMut<'_, _>>()));
}
