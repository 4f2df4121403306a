//! The GPU as a back end of the shared property suite.

use sparsely_gpu::host::descriptor::{FillMode, IndexBase, Operation};
use sparsely_gpu::host::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use sparsely_gpu::host::*;
use sparsely_gpu::{BatchBuffer, Buffer, DenseBuffer, Device, Error as GpuError};
use sparsely_gpu::{GpsvPlan, GtsvPlan, ToDensePlan};
use sparsely_suite::spgemm::Product;
use sparsely_suite::{self as suite, same_bits};

/// Uploads the operands, runs a plan, and downloads the output even after an error.
pub struct Gpu(pub Device);

/// The suite knows only the operands' errors. Any other is a failure of the test.
fn operands<R>(result: Result<R, GpuError>) -> Result<R, Error> {
    result.map_err(|error| match error {
        GpuError::Matrix(error) => error,
        other => panic!("{other}"),
    })
}

impl Gpu {
    fn buffer<T: Scalar>(&self, items: &[T]) -> Buffer<T> {
        Buffer::from_slice(items, &self.0).unwrap()
    }

    fn dense<T: Scalar>(&self, pattern: &DensePattern, values: &[T]) -> DenseBuffer<T> {
        DenseBuffer::new(*pattern, self.buffer(values)).unwrap()
    }

    fn writing<T: Scalar>(
        &self,
        output: &mut [T],
        work: impl FnOnce(&mut Buffer<T>) -> Result<(), GpuError>,
    ) -> Result<(), Error> {
        let mut buffer = self.buffer(output);
        let outcome = operands(work(&mut buffer));
        buffer.download(output).unwrap();
        outcome
    }

    fn writing_dense<T: Scalar>(
        &self,
        (pattern, output): (DensePattern, &mut [T]),
        work: impl FnOnce(&mut DenseBuffer<T>) -> Result<(), GpuError>,
    ) -> Result<(), Error> {
        let mut dense = self.dense(&pattern, output);
        let outcome = operands(work(&mut dense));
        dense.values().download(output).unwrap();
        outcome
    }
}

impl<T: Scalar, I: Index, O: Index> suite::spmv::Backend<T, I, O> for Gpu {
    /// The packed plan runs too, and must give the same bits.
    fn spmv(
        &self,
        options: SpmvOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        let (values, x, mut packed_y) = (self.buffer(a.values()), self.buffer(x), y.to_vec());
        let plain = self.writing(y, |y| {
            sparsely_gpu::SpmvPlan::new(a.pattern(), options, &self.0)?
                .run(alpha, &values, &x, beta, y)
        });
        let packed = self.writing(&mut packed_y, |y| {
            sparsely_gpu::PackedSpmvPlan::new(&a, options, &self.0)?.run(alpha, &x, beta, y)
        });
        assert!(plain == packed && same_bits(y, &packed_y), "packing changed {options:?}");
        plain
    }
}

impl<T: Scalar, I: Index, O: Index> suite::spmm::Backend<T, I, O> for Gpu {
    fn spmm(
        &self,
        options: SpmmOptions,
        alpha: T,
        a: &Batch<AnyPattern<&[O], &[I]>, &[T]>,
        b: &Batch<DensePattern, &[T]>,
        beta: T,
        c: &mut Batch<DensePattern, &mut [T]>,
    ) -> Result<(), Error> {
        let mut plan = operands(sparsely_gpu::SpmmPlan::new(a.pattern(), options, &self.0))?;
        a.check_serves(Array::A, c.count())?;
        let (values, stride) =
            (self.buffer(a.values()), if a.count() == 1 { 0 } else { a.stride() });
        let b = BatchBuffer::from_host(b, &self.0).unwrap();
        let mut result = BatchBuffer::from_host(c, &self.0).unwrap();
        let outcome = operands(plan.run_batched(alpha, (&values, stride), &b, beta, &mut result));
        c.values_mut().copy_from_slice(result.to_host().unwrap().values());
        outcome
    }
}

impl<T: Scalar, I: Index, O: Index> suite::solve::Backend<T, I, O> for Gpu {
    fn spsv(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        self.writing(y, |y| {
            let mut plan = sparsely_gpu::SolvePlan::new(a.pattern(), options, &self.0)?;
            plan.spsv(alpha, &self.buffer(a.values()), &self.buffer(x), y)?;
            plan.check()
        })
    }

    /// The plan is derived from another, whose analysis it can share in some cases only.
    fn spsm(
        &self,
        options: SolveOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        operation_b: Operation,
        b: DenseRef<'_, T>,
        c: DenseMut<'_, T>,
    ) -> Result<(), Error> {
        let (values, b) = (self.buffer(a.values()), self.dense(b.pattern(), b.values()));
        let earlier = SolveOptions::from(FillMode::Lower).operation(Operation::Transpose);
        self.writing_dense(c.into_parts(), |c| {
            let earlier = sparsely_gpu::SolvePlan::new(a.pattern(), earlier, &self.0)?;
            let mut plan = earlier.with_options(a.pattern(), options)?;
            plan.spsm(alpha, &values, operation_b, &b, c)?;
            plan.check()
        })
    }
}

impl<T: Scalar, I: Index, O: Index> suite::spgemm::Backend<T, I, O> for Gpu {
    fn spgemm(
        &self,
        product: Spgemm<'_, I, O>,
        values: &[SpgemmValues<'_, T>],
    ) -> Result<Product<T, I, O>, Error> {
        let mut plan = operands(sparsely_gpu::SpgemmPlan::new(product, &self.0))?;
        let (offsets, cols) = operands(plan.to_pattern())?.into_arrays();
        let numeric = |values: &SpgemmValues<'_, T>| {
            let ((alpha, a, b), (beta, d)) = (values.product(), values.addend());
            let ([a, b, d], mut c) = ([a, b, d].map(|v| self.buffer(v)), vec![T::ONE; cols.len()]);
            let values = sparsely_gpu::SpgemmValues::new(alpha, &a, &b).plus(beta, &d);
            self.writing(&mut c, |c| plan.run(values, c)).map(|()| c)
        };
        let values = values.iter().map(numeric).collect::<Result<_, _>>()?;
        Ok(Product { offsets, cols, values })
    }
}

impl<T: Scalar, I: Index, O: Index> suite::sddmm::Backend<T, I, O> for Gpu {
    fn sddmm(
        &self,
        options: SddmmOptions,
        alpha: T,
        a: DenseRef<'_, T>,
        b: DenseRef<'_, T>,
        beta: T,
        c: Sparse<&[O], &[I], &mut [T]>,
    ) -> Result<(), Error> {
        let ([a, b], (pattern, c)) =
            ([a, b].map(|m| self.dense(m.pattern(), m.values())), c.into_parts());
        self.writing(c, |c| {
            sparsely_gpu::SddmmPlan::new(&pattern, options, &self.0)?.run(alpha, &a, &b, beta, c)
        })
    }
}

impl<T: Scalar, I: Index, O: Index> suite::dense::Backend<T, I, O> for Gpu {
    fn to_dense(&self, a: SparseRef<'_, T, I, O>, dense: DenseMut<'_, T>) -> Result<(), Error> {
        self.writing_dense(dense.into_parts(), |dense| {
            ToDensePlan::new(a.pattern(), &self.0)?.run(&self.buffer(a.values()), dense)
        })
    }

    fn to_sparse(
        &self,
        dense: DenseRef<'_, T>,
        format: SparseFormat,
    ) -> Result<Vec<Entry<T>>, Error> {
        fn entries<T: Scalar>(
            converted: Result<(impl Pattern, Buffer<T>), GpuError>,
        ) -> Result<Vec<Entry<T>>, Error> {
            let (pattern, values) = operands(converted)?;
            Ok(Matrix::new(pattern, values.to_vec().unwrap())?.entries().collect())
        }
        let dense = self.dense(dense.pattern(), dense.values());
        match format {
            SparseFormat::Csr => entries(dense.to_csr::<O, I>(IndexBase::Zero, &self.0)),
            SparseFormat::Csc => entries(dense.to_csc::<O, I>(IndexBase::One, &self.0)),
            _ => entries(dense.to_coo::<I>(IndexBase::One, &self.0)),
        }
    }
}

impl<T: Scalar> suite::banded::Backend<T> for Gpu {
    fn gtsv(
        &self,
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 3],
        x: &mut [T],
    ) -> Result<(), Error> {
        let mut plan = operands(GtsvPlan::new(algorithm, layout, &self.0))?;
        let diagonals = diagonals.map(|items| self.buffer(items));
        self.writing(x, |x| plan.run(diagonals.each_ref(), x).and_then(|()| plan.check()))
    }

    fn gpsv(
        &self,
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
        diagonals: [&[T]; 5],
        x: &mut [T],
    ) -> Result<(), Error> {
        let mut plan = operands(GpsvPlan::new(algorithm, layout, &self.0))?;
        let diagonals = diagonals.map(|items| self.buffer(items));
        self.writing(x, |x| plan.run(diagonals.each_ref(), x).and_then(|()| plan.check()))
    }
}
