//! The kernels of `sparsely-core` in the form that the checks take, with exactly the workspace that
//! each query asks for.

use sparsely_core::descriptor::Operation;
use sparsely_core::*;

use crate::banded::Solver;
use crate::spgemm::Product;

/// A workspace that was used before.
fn dirty(len: usize) -> Vec<usize> {
    vec![1; len]
}

/// [`sparsely_core::spmv`].
pub fn spmv<T: Scalar, I: Index, O: Index>(
    options: SpmvOptions,
    alpha: T,
    a: SparseRef<'_, T, I, O>,
    x: &[T],
    beta: T,
    y: &mut [T],
) -> Result<(), Error> {
    sparsely_core::spmv(options, alpha, &a, x, beta, y)
}

/// [`sparsely_core::spmm`], or [`spmm_batched`] for a longer batch.
pub fn spmm<T: Scalar, I: Index, O: Index>(
    options: SpmmOptions,
    alpha: T,
    a: &Batch<AnyPattern<&[O], &[I]>, &[T]>,
    b: &Batch<DensePattern, &[T]>,
    beta: T,
    c: &mut Batch<DensePattern, &mut [T]>,
) -> Result<(), Error> {
    if [a.count(), b.count(), c.count()] == [1; 3] {
        let (a, b) = (a.get(0).unwrap(), b.get(0).unwrap());
        sparsely_core::spmm(options, alpha, &a, &b, beta, &mut c.get_mut(0).unwrap())
    } else {
        spmm_batched(options, alpha, a, b, beta, c)
    }
}

/// [`sparsely_core::spsv`].
pub fn spsv<T: Scalar, I: Index, O: Index>(
    options: SolveOptions,
    alpha: T,
    a: SparseRef<'_, T, I, O>,
    x: &[T],
    y: &mut [T],
) -> Result<(), Error> {
    sparsely_core::spsv(options, alpha, &a, x, y, &mut dirty(solve_workspace(a.pattern())))
}

/// [`sparsely_core::spsm`].
pub fn spsm<T: Scalar, I: Index, O: Index>(
    options: SolveOptions,
    alpha: T,
    a: SparseRef<'_, T, I, O>,
    operation_b: Operation,
    b: DenseRef<'_, T>,
    mut c: DenseMut<'_, T>,
) -> Result<(), Error> {
    let workspace = &mut dirty(solve_workspace(a.pattern()));
    sparsely_core::spsm(options, alpha, &a, operation_b, &b, &mut c, workspace)
}

/// The stages of [`Spgemm`].
pub fn spgemm<T: Scalar, I: Index, O: Index>(
    product: Spgemm<'_, I, O>,
    values: &[SpgemmValues<'_, T>],
) -> Result<Product<T, I, O>, Error> {
    let workspace = &mut dirty(product.workspace());
    let mut offsets = vec![O::PADDING; product.shape().0 + 1];
    let counted = product.count(&mut offsets[..], workspace)?;
    let mut cols = vec![I::PADDING; counted.entries()];
    let symbolic = counted.symbolic(&mut cols[..], workspace)?;
    let numeric = |&values| {
        let mut c = vec![T::ONE; symbolic.pattern().slots()];
        symbolic.numeric(values, &mut c, workspace).map(|()| c)
    };
    let values = values.iter().map(numeric).collect::<Result<_, _>>()?;
    Ok(Product { offsets, cols, values })
}

/// [`sparsely_core::sddmm`].
pub fn sddmm<T: Scalar, I: Index, O: Index>(
    options: SddmmOptions,
    alpha: T,
    a: DenseRef<'_, T>,
    b: DenseRef<'_, T>,
    beta: T,
    mut c: Sparse<&[O], &[I], &mut [T]>,
) -> Result<(), Error> {
    sparsely_core::sddmm(options, alpha, &a, &b, beta, &mut c)
}

/// [`Conversion::to_dense`].
pub fn to_dense<T: Scalar, I: Index, O: Index>(
    a: SparseRef<'_, T, I, O>,
    mut dense: DenseMut<'_, T>,
) -> Result<(), Error> {
    Conversion::new().to_dense(&a, &mut dense)
}

/// [`Conversion::convert_in`].
pub fn to_sparse<T: Scalar, I: Index, O: Index>(
    dense: DenseRef<'_, T>,
    format: SparseFormat,
) -> Result<Vec<Entry<T>>, Error> {
    let conversion = Conversion::new();
    let workspace = &mut dirty(conversion.workspace(format, &dense));
    let sizes = conversion.sizes(format, &dense, workspace)?;
    let offsets = &mut vec![O::PADDING; sizes.offsets()][..];
    let [first, second] = &mut [(); 2].map(|()| vec![I::PADDING; sizes.values()]);
    let (first, second) = (&mut first[..], &mut second[..]);
    let values = &mut vec![T::ONE; sizes.values()][..];
    Ok(match format {
        SparseFormat::Csr => {
            let csr: Csr<_, _, _> =
                conversion.convert_in(&dense, (offsets, first), values, workspace)?;
            csr.entries().collect()
        }
        SparseFormat::Csc => {
            let csc: Csc<_, _, _> =
                conversion.convert_in(&dense, (offsets, first), values, workspace)?;
            csc.entries().collect()
        }
        _ => {
            let coo: Coo<_, _> =
                conversion.convert_in(&dense, (first, second), values, workspace)?;
            coo.entries().collect()
        }
    })
}

/// [`gtsv_interleaved`] or [`gpsv_interleaved`].
pub fn banded<T: Scalar>(
    solver: Solver,
    layout: Interleaved,
    diagonals: &[Vec<T>],
    x: &mut [T],
) -> Result<(), Error> {
    let diagonal = |number: usize| &diagonals[number][..];
    match solver {
        Solver::Tri(algorithm) => {
            let workspace = &mut vec![T::ONE; layout.gtsv_workspace()];
            gtsv_interleaved(algorithm, layout, std::array::from_fn(diagonal), x, workspace)
        }
        Solver::Penta(algorithm) => {
            let workspace = &mut vec![T::ONE; layout.gpsv_workspace()];
            gpsv_interleaved(algorithm, layout, std::array::from_fn(diagonal), x, workspace)
        }
    }
}
