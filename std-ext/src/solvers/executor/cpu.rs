//! The CPU as an executor.

use super::diagonal::DiagonalPlan;
use super::interface::*;
use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use crate::{Batch, CsrPattern, Dense, DensePattern, DenseVec, Error, Index, Interleaved, Matrix};
use crate::{GpsvPlan, GtsvPlan, PackedSpmvPlan, SddmmPlan, SolvePlan, SpgemmPlan, SpmmPlan};
use crate::{PackedSolvePlan, SpmmOptions, SpmvOptions, SpmvPlan, Storage, VectorPlan};
use crate::{Scalar, SddmmOptions, Settings, SolveOptions, SparsePattern, Spgemm, SpgemmValues};

impl SealedExecutor for Settings {
    fn settings(&self) -> &Self {
        self
    }
}

impl Executor for Settings {
    type Error = Error;
    type Vector<T: Scalar> = [T];
    type Dense<T: Scalar> = DenseVec<T>;
    type Batch<T: Scalar> = Batch<DensePattern, Vec<T>>;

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

    fn zero_vector<T: Scalar>(&self, len: usize) -> Result<Box<[T]>, Error> {
        Ok(self.zeros(len)?.into())
    }

    fn upload<T: Scalar>(&self, items: &[T]) -> Result<Box<[T]>, Error> {
        Ok(copied(items, self)?.into())
    }

    fn download<T: Scalar>(&self, vector: &[T]) -> Result<Vec<T>, Error> {
        copied(vector, self)
    }

    fn upload_dense<T: Scalar>(
        &self,
        matrix: &Dense<impl Storage<Item = T>>,
    ) -> Result<DenseVec<T>, Error> {
        Dense::new(*matrix.pattern(), copied(matrix.values(), self)?)
    }

    fn download_dense<T: Scalar>(&self, matrix: &DenseVec<T>) -> Result<DenseVec<T>, Error> {
        self.upload_dense(matrix)
    }

    fn upload_batch<T: Scalar>(
        &self,
        batch: &Batch<DensePattern, impl Storage<Item = T>>,
    ) -> Result<Batch<DensePattern, Vec<T>>, Error> {
        Batch::new(*batch.pattern(), copied(batch.values(), self)?, batch.count(), batch.stride())
    }

    fn download_batch<T: Scalar>(
        &self,
        batch: &Batch<DensePattern, Vec<T>>,
    ) -> Result<Batch<DensePattern, Vec<T>>, Error> {
        self.upload_batch(batch)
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

fn copied<T: Copy>(items: &[T], settings: &Settings) -> Result<Vec<T>, Error> {
    let mut copy = settings.room(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

impl<T: Scalar> RunDiagonal<Settings, T> for DiagonalPlan<T> {
    fn run(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Self::run(self, alpha, x, beta, y)
    }
}

impl<T: Scalar> RunSpmv<Settings, T> for SpmvPlan<T> {
    fn shape(&self) -> (usize, usize) {
        self.options.get_operation().orient(self.shape)
    }

    fn run(&mut self, alpha: T, values: &[T], x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Self::run(self, alpha, values, x, beta, y)
    }
}

impl<T: Scalar> RunPackedSpmv<Settings, T> for PackedSpmvPlan<T> {
    fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        Self::set_values(self, values)
    }

    fn run(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Self::run(self, alpha, x, beta, y)
    }
}

impl<T: Scalar> RunSpmm<Settings, T> for SpmmPlan<T> {
    fn run(
        &mut self,
        alpha: T,
        values: &[T],
        b: &DenseVec<T>,
        beta: T,
        c: &mut DenseVec<T>,
    ) -> Result<(), Error> {
        Self::run(self, alpha, values, b, beta, c)
    }

    fn run_batched(
        &mut self,
        alpha: T,
        values: (&[T], usize),
        b: &Batch<DensePattern, Vec<T>>,
        beta: T,
        c: &mut Batch<DensePattern, Vec<T>>,
    ) -> Result<(), Error> {
        Self::run_batched(self, alpha, values, b, beta, c)
    }
}

impl<T: Scalar> RunSolve<Settings, T> for SolvePlan<T> {
    fn with_options(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self, Error> {
        Self::with_options(self, pattern, options)
    }

    fn spsv(&mut self, alpha: T, values: &[T], x: &[T], y: &mut [T]) -> Result<(), Error> {
        Self::spsv(self, alpha, values, x, y)
    }

    fn spsm(
        &mut self,
        alpha: T,
        values: &[T],
        operation_b: Operation,
        b: &DenseVec<T>,
        c: &mut DenseVec<T>,
    ) -> Result<(), Error> {
        Self::spsm(self, alpha, values, operation_b, b, c)
    }

    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl<T: Scalar> RunPackedSolve<Settings, T> for PackedSolvePlan<T> {
    fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        Self::set_values(self, values)
    }

    fn spsv(&mut self, alpha: T, x: &[T], y: &mut [T]) -> Result<(), Error> {
        Self::spsv(self, alpha, x, y)
    }

    fn spsm(
        &mut self,
        alpha: T,
        operation_b: Operation,
        b: &DenseVec<T>,
        c: &mut DenseVec<T>,
    ) -> Result<(), Error> {
        Self::spsm(self, alpha, operation_b, b, c)
    }
}

impl<T: Scalar> RunSpgemm<Settings, T> for SpgemmPlan<T> {
    fn slots(&self) -> usize {
        Self::slots(self)
    }

    fn to_pattern<O: Index, I: Index>(&self) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
        Self::to_pattern(self)
    }

    fn run(
        &mut self,
        alpha: T,
        factors: [&[T]; 2],
        addend: Option<(T, &[T])>,
        c: &mut [T],
    ) -> Result<(), Error> {
        let product = SpgemmValues::new(alpha, factors[0], factors[1]);
        self.run(addend.map_or(product, |(beta, d)| product.plus(beta, d)), c)
    }
}

impl<T: Scalar> RunSddmm<Settings, T> for SddmmPlan<T> {
    fn run(
        &mut self,
        alpha: T,
        a: &DenseVec<T>,
        b: &DenseVec<T>,
        beta: T,
        values: &mut [T],
    ) -> Result<(), Error> {
        Self::run(self, alpha, a, b, beta, values)
    }
}

impl<T: Scalar> RunBanded<Settings, T, 3> for GtsvPlan<T> {
    fn run(&mut self, diagonals: [&[T]; 3], x: &mut [T]) -> Result<(), Error> {
        Self::run(self, diagonals, x)
    }

    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl<T: Scalar> RunBanded<Settings, T, 5> for GpsvPlan<T> {
    fn run(&mut self, diagonals: [&[T]; 5], x: &mut [T]) -> Result<(), Error> {
        Self::run(self, diagonals, x)
    }

    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}
