//! SpMV, SpMM and SDDMM.

use sparsely_gpu::{self as gpu, BatchLayout, Buffer, DenseBuffer};
use sparsely_std::descriptor::{MatrixType, Order};
use sparsely_std::internal::oriented;
use sparsely_std::{Batch, DensePattern, Index, Pattern, Scalar, SparseFormat};
use sparsely_std::{SddmmOptions, SddmmPlan, SpmmOptions, SpmmPlan, SpmvOptions, SpmvPlan};
use sparsely_std::{sddmm, spmm_batched, spmv};

use super::case::Case;
use super::row::Row;
use crate::failure::Failure;

impl<T: Scalar, I: Index, O: Index> Case<'_, T, I, O> {
    pub fn spmv(&self, format: SparseFormat) -> Result<Row, Failure> {
        let Self { chosen, alpha, beta, .. } = *self;
        let general = SpmvOptions::from(chosen.operation_a).algorithm(chosen.spmv_alg);
        let half = general.matrix_type(chosen.matrix_type).fill_mode(chosen.uplo);
        let options = match chosen.matrix_type {
            MatrixType::General => general,
            MatrixType::Triangular => half.diag_type(chosen.diag),
            _ => half,
        };
        let a = self.store(self.matrix((self.flags.m, self.flags.n), false)?, format)?;
        let (x_len, y_len) = options.vector_lengths(a.shape());
        let (x, mut y) = (self.vector(x_len)?, self.vector(y_len)?);

        let timed = if let Some(device) = self.device {
            let upload = |values: &[T]| Buffer::from_slice(values, device);
            let (values, x) = (upload(a.values())?, upload(&x)?);
            let plan = || gpu::SpmvPlan::new(a.pattern(), options, device);
            self.time(plan, upload(&y)?, |plan, y| plan.run(alpha, &values, &x, beta, y))?
                .without_last()
        } else {
            let plan = || SpmvPlan::new(a.pattern(), options, &self.context.settings);
            self.time(plan, y.clone(), |plan, y| plan.run(alpha, a.values(), &x, beta, y))?
                .without_last()
        };
        let row =
            self.verified(timed, || Ok(spmv(options, alpha, &a, &x, beta, &mut y).map(|()| y)?))?;

        let ((m, n), nnz) = (a.shape(), a.entries().count());
        let (added, [value, ..]) = (self.reads_output() * m as f64, Self::SIZES);
        let row =
            if format == SparseFormat::Hyb { row } else { row.with("trans", chosen.operation_a) };
        let row = row
            .sizes(["M", "N", "nnz"], [m, n, nnz])
            .real("alpha", chosen.alpha)
            .real("beta", chosen.beta);
        let flops = 2.0 * nnz as f64 + added;
        if format == SparseFormat::Hyb {
            return Ok(row.with("partition", chosen.hybpart).flops(flops));
        }
        let bytes =
            Self::pattern_bytes(format, (m, n), nnz) + ((m + n + nnz) as f64 + added) * value;
        Ok(row.with("Algorithm", chosen.spmv_alg).flops(flops).bytes(bytes))
    }

    /// `counts` are the numbers of matrices in the batches A, B and C.
    pub fn spmm(&self, format: SparseFormat, counts: [usize; 3]) -> Result<Row, Failure> {
        let Self { flags, chosen, alpha, beta, .. } = *self;
        if counts[..2].iter().any(|&count| count != 1 && count != counts[2]) {
            return Err(Failure::Usage(
                "the batch counts of A and B must be 1, or that of C".into(),
            ));
        }
        let options = SpmmOptions::from(chosen.operation_a).operation_b(chosen.operation_b);
        let options = options.algorithm(chosen.spmm_alg);
        let a = self
            .store(self.matrix(oriented(chosen.operation_a, (flags.m, flags.k)), false)?, format)?;
        let ((m, k), n) = (oriented(chosen.operation_a, a.shape()), flags.n);
        let batch = |shape, order: Option<Order>, count| {
            let (pattern, values) = self.dense(shape, order.unwrap_or(chosen.order))?.into_parts();
            Ok::<_, Failure>(Batch::new(
                pattern,
                self.repeated(&values, count)?,
                count,
                values.len(),
            )?)
        };
        let b = batch(oriented(chosen.operation_b, (k, n)), chosen.order_b, counts[1])?;
        let mut c = batch((m, n), chosen.order_c, counts[2])?;
        let slots = a.values().len();
        let a = Batch::new(
            a.pattern().view(),
            self.repeated(a.values(), counts[0])?,
            counts[0],
            slots,
        )?;

        let timed = if let Some(device) = self.device {
            let upload = |batch: &Batch<DensePattern, Vec<T>>| {
                DenseBuffer::new(*batch.pattern(), Buffer::from_slice(batch.values(), device)?)
            };
            let layouts = [(a.count(), slots), (b.count(), b.stride()), (c.count(), c.stride())];
            let layouts = layouts.map(|(count, stride)| BatchLayout::new(count, stride));
            let (values, b) = (Buffer::from_slice(a.values(), device)?, upload(&b)?);
            let plan = || gpu::SpmmPlan::new(a.pattern(), options, device);
            self.time(plan, upload(&c)?, |plan, c| {
                plan.run_batched(layouts, alpha, &values, &b, beta, c)
            })?
            .without_last()
        } else {
            let values = (a.values(), if a.count() == 1 { 0 } else { slots });
            let plan = || SpmmPlan::new(a.pattern(), options, &self.context.settings);
            self.time(plan, c.values().to_vec(), |plan, result| {
                let mut c = Batch::new(*c.pattern(), &mut result[..], c.count(), c.stride())?;
                plan.run_batched(alpha, values, &b, beta, &mut c)
            })?
            .without_last()
        };
        let row = self.verified(timed, || {
            spmm_batched(options, alpha, &a, &b, beta, &mut c)?;
            Ok(c.into_parts().1)
        })?;

        let nnz = a.pattern().positions().count();
        let ([in_a, in_b, in_c], [value, ..]) = (counts.map(|count| count as f64), Self::SIZES);
        let (size_b, size_c) = (k as f64 * n as f64, m as f64 * n as f64);
        let values =
            in_a * nnz as f64 + in_b * size_b + in_c * (1.0 + self.reads_output()) * size_c;
        let name = if format == SparseFormat::BlockedEll { "nnz" } else { "nnz_A" };
        Ok((row.sizes(["M", "N", "K", name], [m, n, k, nnz]))
            .real("alpha", chosen.alpha)
            .real("beta", chosen.beta)
            .with("Algorithm", chosen.spmm_alg)
            .flops(in_c * (2.0 * nnz as f64 * n as f64 + self.reads_output() * size_c))
            .bytes(Self::pattern_bytes(format, a.pattern().shape(), nnz) + values * value))
    }

    pub fn sddmm(&self) -> Result<Row, Failure> {
        let Self { flags, chosen, alpha, beta, .. } = *self;
        let options =
            SddmmOptions::new().operation_a(chosen.operation_a).operation_b(chosen.operation_b);
        let format = SparseFormat::from(chosen.format);
        let mut c = self.store(self.matrix((flags.m, flags.n), false)?, format)?;
        let ((m, n), k, nnz) = (c.shape(), flags.k, c.entries().count());
        let a = self.dense(oriented(chosen.operation_a, (m, k)), chosen.order)?;
        let b = self
            .dense(oriented(chosen.operation_b, (k, n)), chosen.order_b.unwrap_or(chosen.order))?;

        let timed = if let Some(device) = self.device {
            let (a, b) = (DenseBuffer::from_host(&a, device)?, DenseBuffer::from_host(&b, device)?);
            let plan = || gpu::SddmmPlan::new(c.pattern(), options, device);
            let values = Buffer::from_slice(c.values(), device)?;
            self.time(plan, values, |plan, c| plan.run(alpha, &a, &b, beta, c))?.without_last()
        } else {
            let plan = || SddmmPlan::new(c.pattern(), options, &self.context.settings);
            self.time(plan, c.values().to_vec(), |plan, c| plan.run(alpha, &a, &b, beta, c))?
                .without_last()
        };
        let row = self.verified(timed, || {
            sddmm(options, alpha, &a, &b, beta, &mut c)?;
            Ok(c.into_parts().1)
        })?;

        let (terms, added, [value, ..]) = (2.0 * k as f64, self.reads_output(), Self::SIZES);
        Ok((row
            .with("format", format)
            .with("transA", chosen.operation_a)
            .with("transB", chosen.operation_b))
        .sizes(["M", "N", "K", "nnz"], [m, n, k, nnz])
        .real("alpha", chosen.alpha)
        .real("beta", chosen.beta)
        .flops(nnz as f64 * (terms + 2.0 * added))
        .bytes(Self::pattern_bytes(format, (m, n), nnz) + nnz as f64 * (terms + added) * value))
    }
}
