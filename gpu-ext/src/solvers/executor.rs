//! A device as an executor.

use super::diagonal::DiagonalPlan;
use super::vector::VectorPlan;
use crate::Error;
use crate::host::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use crate::host::executor::*;
use crate::host::internal::SealedExecutor;
use crate::host::{Batch, CsrPattern, Dense, DensePattern, DenseVec, Index, Interleaved, Matrix};
use crate::host::{Scalar, SddmmOptions, SolveOptions, SparsePattern, Spgemm, SpmmOptions};
use crate::host::{SpmvOptions, Storage};
use crate::ops::{BatchBuffer, DenseBuffer, GpsvPlan, GtsvPlan, PackedSpmvPlan, SddmmPlan};
use crate::ops::{PackedSolvePlan, SolvePlan, SpgemmPlan, SpgemmValues, SpmmPlan, SpmvPlan};
use crate::runtime::{Buffer, Device};

impl SealedExecutor for Device {
    fn settings(&self) -> &sparsely_std::Settings {
        self.settings()
    }
}

impl Executor for Device {
    type Error = Error;
    type Vector<T: Scalar> = Buffer<T>;
    type Dense<T: Scalar> = DenseBuffer<T>;
    type Batch<T: Scalar> = BatchBuffer<T>;

    type VectorPlan<T: Scalar> = VectorPlan<T>;
    type DiagonalPlan<T: Scalar> = DiagonalPlan<T>;
    type SpmvPlan<T: Scalar> = SpmvPlan<T>;
    type PackedSpmvPlan<T: Scalar> = PackedSpmvPlan<T>;
    type SpmmPlan<T: Scalar> = SpmmPlan<T>;
    type SolvePlan<T: Scalar> = SolvePlan<T>;
    type PackedSolvePlan<T: Scalar> = PackedSolvePlan<T>;
    type SpgemmPlan<T: Scalar> = SpgemmPlan<T>;
    type SddmmPlan<T: Scalar> = SddmmPlan<T>;
    type GtsvPlan<T: Scalar> = GtsvPlan<T>;
    type GpsvPlan<T: Scalar> = GpsvPlan<T>;

    fn zero_vector<T: Scalar>(&self, len: usize) -> Result<Box<Buffer<T>>, Error> {
        Buffer::zeros(len, self).map(Box::new)
    }

    fn upload<T: Scalar>(&self, items: &[T]) -> Result<Box<Buffer<T>>, Error> {
        Buffer::from_slice(items, self).map(Box::new)
    }

    fn download<T: Scalar>(&self, vector: &Buffer<T>) -> Result<Vec<T>, Error> {
        vector.to_vec()
    }

    fn upload_dense<T: Scalar>(
        &self,
        matrix: &Dense<impl Storage<Item = T>>,
    ) -> Result<DenseBuffer<T>, Error> {
        DenseBuffer::from_host(matrix, self)
    }

    fn download_dense<T: Scalar>(&self, matrix: &DenseBuffer<T>) -> Result<DenseVec<T>, Error> {
        matrix.to_host()
    }

    fn upload_batch<T: Scalar>(
        &self,
        batch: &Batch<DensePattern, impl Storage<Item = T>>,
    ) -> Result<BatchBuffer<T>, Error> {
        BatchBuffer::from_host(batch, self)
    }

    fn download_batch<T: Scalar>(
        &self,
        batch: &BatchBuffer<T>,
    ) -> Result<Batch<DensePattern, Vec<T>>, Error> {
        batch.to_host()
    }

    fn vector_plan<T: Scalar>(&self) -> Result<VectorPlan<T>, Error> {
        VectorPlan::new(self)
    }

    fn diagonal_plan<T: Scalar>(&self, factors: &[T]) -> Result<DiagonalPlan<T>, Error> {
        DiagonalPlan::new(factors, self)
    }

    fn spmv_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SpmvOptions>,
    ) -> Result<SpmvPlan<T>, Error> {
        SpmvPlan::new(pattern, options, self)
    }

    fn packed_spmv_plan<T: Scalar>(
        &self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SpmvOptions>,
    ) -> Result<PackedSpmvPlan<T>, Error> {
        PackedSpmvPlan::new(a, options, self)
    }

    fn spmm_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SpmmOptions>,
    ) -> Result<SpmmPlan<T>, Error> {
        SpmmPlan::new(pattern, options, self)
    }

    fn solve_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<SolvePlan<T>, Error> {
        SolvePlan::new(pattern, options, self)
    }

    fn packed_solve_plan<T: Scalar>(
        &self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolveOptions>,
    ) -> Result<PackedSolvePlan<T>, Error> {
        PackedSolvePlan::new(a, options, self)
    }

    fn spgemm_plan<T: Scalar, I: Index, O: Index>(
        &self,
        product: Spgemm<'_, I, O>,
    ) -> Result<SpgemmPlan<T>, Error> {
        SpgemmPlan::new(product, self)
    }

    fn sddmm_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: SddmmOptions,
    ) -> Result<SddmmPlan<T>, Error> {
        SddmmPlan::new(pattern, options, self)
    }

    fn gtsv_plan<T: Scalar>(
        &self,
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
    ) -> Result<GtsvPlan<T>, Error> {
        GtsvPlan::new(algorithm, layout, self)
    }

    fn gpsv_plan<T: Scalar>(
        &self,
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
    ) -> Result<GpsvPlan<T>, Error> {
        GpsvPlan::new(algorithm, layout, self)
    }
}

impl<T: Scalar> RunDiagonal<Device, T> for DiagonalPlan<T> {
    fn run(&mut self, alpha: T, x: &Buffer<T>, beta: T, y: &mut Buffer<T>) -> Result<(), Error> {
        Self::run(self, alpha, x, beta, y)
    }
}

impl<T: Scalar> RunSpmv<Device, T> for SpmvPlan<T> {
    fn shape(&self) -> (usize, usize) {
        self.operator_shape()
    }

    fn run(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Self::run(self, alpha, values, x, beta, y)
    }
}

impl<T: Scalar> RunPackedSpmv<Device, T> for PackedSpmvPlan<T> {
    fn set_values(&mut self, values: &Buffer<T>) -> Result<(), Error> {
        Self::set_values(self, values)
    }

    fn run(&mut self, alpha: T, x: &Buffer<T>, beta: T, y: &mut Buffer<T>) -> Result<(), Error> {
        Self::run(self, alpha, x, beta, y)
    }
}

impl<T: Scalar> RunSpmm<Device, T> for SpmmPlan<T> {
    fn run(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        b: &DenseBuffer<T>,
        beta: T,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        Self::run(self, alpha, values, b, beta, c)
    }

    fn run_batched(
        &mut self,
        alpha: T,
        values: (&Buffer<T>, usize),
        b: &BatchBuffer<T>,
        beta: T,
        c: &mut BatchBuffer<T>,
    ) -> Result<(), Error> {
        Self::run_batched(self, alpha, values, b, beta, c)
    }
}

impl<T: Scalar> RunSolve<Device, T> for SolvePlan<T> {
    fn with_options(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self, Error> {
        Self::with_options(self, pattern, options)
    }

    fn spsv(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        x: &Buffer<T>,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Self::spsv(self, alpha, values, x, y)
    }

    fn spsm(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        operation_b: Operation,
        b: &DenseBuffer<T>,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        Self::spsm(self, alpha, values, operation_b, b, c)
    }

    fn check(&self) -> Result<(), Error> {
        Self::check(self)
    }
}

impl<T: Scalar> RunPackedSolve<Device, T> for PackedSolvePlan<T> {
    fn set_values(&mut self, values: &Buffer<T>) -> Result<(), Error> {
        Self::set_values(self, values)
    }

    fn spsv(&mut self, alpha: T, x: &Buffer<T>, y: &mut Buffer<T>) -> Result<(), Error> {
        Self::spsv(self, alpha, x, y)
    }

    fn spsm(
        &mut self,
        alpha: T,
        operation_b: Operation,
        b: &DenseBuffer<T>,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        Self::spsm(self, alpha, operation_b, b, c)
    }
}

impl<T: Scalar> RunSpgemm<Device, T> for SpgemmPlan<T> {
    fn slots(&self) -> usize {
        Self::slots(self)
    }

    fn to_pattern<O: Index, I: Index>(&self) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
        Self::to_pattern(self)
    }

    fn run(
        &mut self,
        alpha: T,
        factors: [&Buffer<T>; 2],
        addend: Option<(T, &Buffer<T>)>,
        c: &mut Buffer<T>,
    ) -> Result<(), Error> {
        let product = SpgemmValues::new(alpha, factors[0], factors[1]);
        self.run(addend.map_or(product, |(beta, d)| product.plus(beta, d)), c)
    }
}

impl<T: Scalar> RunSddmm<Device, T> for SddmmPlan<T> {
    fn run(
        &mut self,
        alpha: T,
        a: &DenseBuffer<T>,
        b: &DenseBuffer<T>,
        beta: T,
        values: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Self::run(self, alpha, a, b, beta, values)
    }
}

impl<T: Scalar> RunBanded<Device, T, 3> for GtsvPlan<T> {
    fn run(&mut self, diagonals: [&Buffer<T>; 3], x: &mut Buffer<T>) -> Result<(), Error> {
        Self::run(self, diagonals, x)
    }

    fn check(&self) -> Result<(), Error> {
        Self::check(self)
    }
}

impl<T: Scalar> RunBanded<Device, T, 5> for GpsvPlan<T> {
    fn run(&mut self, diagonals: [&Buffer<T>; 5], x: &mut Buffer<T>) -> Result<(), Error> {
        Self::run(self, diagonals, x)
    }

    fn check(&self) -> Result<(), Error> {
        Self::check(self)
    }
}
