//! `sparsely-core` as a back end, with exactly the workspace that each query asks for.

use sparsely_core::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use sparsely_core::*;

use crate::spgemm::Product;

/// The plain kernels.
#[derive(Clone, Copy, Debug)]
pub struct Core;

/// A workspace that was used before.
fn dirty(len: usize) -> Vec<usize> {
    vec![1; len]
}

impl<T: Scalar, I: Index, O: Index> crate::spmv::Backend<T, I, O> for Core {
    fn spmv(
        &self,
        options: SpmvOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        spmv(options, alpha, &a, x, beta, y)
    }
}

impl<T: Scalar, I: Index, O: Index> crate::spmm::Backend<T, I, O> for Core {
    fn spmm(
        &self,
        options: SpmmOptions,
        alpha: T,
        a: &Batch<AnyPattern<&[O], &[I]>, &[T]>,
        b: &Batch<DensePattern, &[T]>,
        beta: T,
        c: &mut Batch<DensePattern, &mut [T]>,
    ) -> Result<(), Error> {
        if [a.count(), b.count(), c.count()] == [1; 3] {
            let (a, b) = (a.get(0).unwrap(), b.get(0).unwrap());
            spmm(options, alpha, &a, &b, beta, &mut c.get_mut(0).unwrap())
        } else {
            spmm_batched(options, alpha, a, b, beta, c)
        }
    }
}

impl<T: Scalar, I: Index, O: Index> crate::solve::Backend<T, I, O> for Core {
    fn spsv(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        spsv(options, alpha, &a, x, y, &mut dirty(solve_workspace(a.pattern())))
    }

    fn spsm(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        operation_b: Operation,
        b: DenseRef<'_, T>,
        mut c: DenseMut<'_, T>,
    ) -> Result<(), Error> {
        let workspace = &mut dirty(solve_workspace(a.pattern()));
        spsm(options, alpha, &a, operation_b, &b, &mut c, workspace)
    }
}

impl<T: Scalar, I: Index, O: Index> crate::spgemm::Backend<T, I, O> for Core {
    fn spgemm(
        &self,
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
}

impl<T: Scalar, I: Index, O: Index> crate::sddmm::Backend<T, I, O> for Core {
    fn sddmm(
        &self,
        options: SddmmOptions,
        alpha: T,
        a: DenseRef<'_, T>,
        b: DenseRef<'_, T>,
        beta: T,
        mut c: Sparse<&[O], &[I], &mut [T]>,
    ) -> Result<(), Error> {
        sddmm(options, alpha, &a, &b, beta, &mut c)
    }
}

impl<T: Scalar, I: Index, O: Index> crate::dense::Backend<T, I, O> for Core {
    fn to_dense(&self, a: SparseRef<'_, T, I, O>, mut dense: DenseMut<'_, T>) -> Result<(), Error> {
        Conversion::new().to_dense(&a, &mut dense)
    }

    fn to_sparse(
        &self,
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
}

impl<T: Scalar> crate::banded::Backend<T> for Core {
    fn gtsv(
        &self,
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 3],
        x: &mut [T],
    ) -> Result<(), Error> {
        gtsv_interleaved(
            algorithm,
            layout,
            diagonals,
            x,
            &mut vec![T::ONE; layout.gtsv_workspace()],
        )
    }

    fn gpsv(
        &self,
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 5],
        x: &mut [T],
    ) -> Result<(), Error> {
        gpsv_interleaved(
            algorithm,
            layout,
            diagonals,
            x,
            &mut vec![T::ONE; layout.gpsv_workspace()],
        )
    }
}
