//! SpMV, SpMM and SDDMM.

use sparsely_core::{sddmm, spmm_batched, spmv};
use sparsely_gpu::{self as gpu, BatchBuffer, Buffer, DenseBuffer};
use sparsely_std::descriptor::{MatrixType, Order};
use sparsely_std::{Batch, Matrix, Scalar, SparseFormat};
use sparsely_std::{SddmmOptions, SddmmPlan, SpmmOptions, SpmmPlan, SpmvOptions, SpmvPlan};

use super::case::{Case, call};
use super::row::Row;
use crate::compute::{Stored, any_width};
use crate::failure::Failure;

impl<T: Scalar> Case<'_, T> {
    pub fn spmv(&self, format: SparseFormat) -> Result<Row, Failure> {
        let (Self { flags, chosen, alpha, beta, .. }, settings) = (*self, &self.context.settings);
        let general = SpmvOptions::from(chosen.operation_a).algorithm(chosen.spmv_alg);
        let half = general.matrix_type(chosen.matrix_type).fill_mode(chosen.uplo);
        let options = match chosen.matrix_type {
            MatrixType::General => general,
            MatrixType::Triangular => half.diag_type(chosen.diag),
            _ => half,
        };
        let a = &self.matrix((flags.m, flags.n), false, format)?;
        let (x_len, y_len) = options.vector_lengths(a.shape());
        let (x, mut y) = (&self.vector(x_len)?, self.vector(y_len)?);

        let timed = if let Some(device) = self.device {
            let upload = |values: &[T]| Buffer::from_slice(values, device);
            let (values, x) = (&upload(a.values())?, &upload(x)?);
            self.time(&mut upload(&y)?, &|| {
                let mut plan =
                    any_width!(a, a => gpu::SpmvPlan::new(a.pattern(), options, device))?;
                Ok(call(move |y| plan.run(alpha, values, x, beta, y)))
            })
        } else {
            self.time(&mut y.clone(), &|| {
                let mut plan = any_width!(a, a => SpmvPlan::new(a.pattern(), options, settings))?;
                Ok(call(move |y: &mut Vec<T>| plan.run(alpha, a.values(), x, beta, y)))
            })
        };
        let row = self.verified(timed?, || {
            any_width!(a, a => spmv(options, alpha, a, x, beta, &mut y))?;
            Ok(y)
        })?;

        let ((m, n), nnz) = (a.shape(), a.nnz());
        let (added, is_hyb) = (self.reads_output() * m as f64, format == SparseFormat::Hyb);
        let row = if is_hyb { row } else { row.with("trans", chosen.operation_a) };
        let row = row.sizes(["M", "N", "nnz"], [m, n, nnz]).factors(chosen);
        let flops = 2.0 * nnz as f64 + added;
        if is_hyb {
            return Ok(row.with("partition", chosen.hybpart).flops(flops));
        }
        let values = (m + n + nnz) as f64 + added;
        let bytes = self.pattern_bytes(format, (m, n), nnz) + values * Self::VALUE;
        Ok(row.with("Algorithm", chosen.spmv_alg).flops(flops).bytes(bytes))
    }

    /// `counts` are the numbers of matrices in the batches A, B and C.
    pub fn spmm(&self, format: SparseFormat, counts: [usize; 3]) -> Result<Row, Failure> {
        let (Self { flags, chosen, alpha, beta, .. }, settings) = (*self, &self.context.settings);
        if counts[..2].iter().any(|&count| count != 1 && count != counts[2]) {
            return Err(Failure::Usage(
                "the batch counts of A and B must be 1, or that of C".into(),
            ));
        }
        let options = SpmmOptions::from(chosen.operation_a).operation_b(chosen.operation_b);
        let options = options.algorithm(chosen.spmm_alg);
        let a = &self.matrix(chosen.operation_a.orient((flags.m, flags.k)), false, format)?;
        let ((m, k), n) = (chosen.operation_a.orient(a.shape()), flags.n);
        let batch = |shape, order: Option<Order>, count| {
            let (pattern, one) = self.dense(shape, order.unwrap_or(chosen.order))?.into_parts();
            Ok::<_, Failure>(Batch::new(pattern, self.repeated(&one, count)?, count, one.len())?)
        };
        let b = &batch(chosen.operation_b.orient((k, n)), chosen.order_b, counts[1])?;
        let mut c = batch((m, n), chosen.order_c, counts[2])?;
        let (values, slots) = (&self.repeated(a.values(), counts[0])?[..], a.values().len());
        let stride = if counts[0] == 1 { 0 } else { slots };

        let timed = if let Some(device) = self.device {
            let (values, b) =
                (&Buffer::from_slice(values, device)?, &BatchBuffer::from_host(b, device)?);
            self.time(&mut BatchBuffer::from_host(&c, device)?, &|| {
                let mut plan =
                    any_width!(a, a => gpu::SpmmPlan::new(a.pattern(), options, device))?;
                Ok(call(move |c| plan.run_batched(alpha, (values, stride), b, beta, c)))
            })
        } else {
            self.time(&mut c.clone(), &|| {
                let mut plan = any_width!(a, a => SpmmPlan::new(a.pattern(), options, settings))?;
                Ok(call(move |c| plan.run_batched(alpha, (values, stride), b, beta, c)))
            })
        };
        let row = self.verified(timed?, || {
            any_width!(a, a => {
                let a = Batch::new(*a.pattern(), values, counts[0], slots)?;
                spmm_batched(options, alpha, &a, b, beta, &mut c)
            })?;
            Ok(c.into_parts().1)
        })?;

        let (nnz, [in_a, in_b, in_c]) = (a.nnz(), counts.map(|count| count as f64));
        let (size_b, size_c) = (k as f64 * n as f64, m as f64 * n as f64);
        let values =
            in_a * nnz as f64 + in_b * size_b + in_c * (1.0 + self.reads_output()) * size_c;
        let name = if format == SparseFormat::BlockedEll { "nnz" } else { "nnz_A" };
        Ok((row.sizes(["M", "N", "K", name], [m, n, k, nnz]).factors(chosen))
            .with("Algorithm", chosen.spmm_alg)
            .flops(in_c * (2.0 * nnz as f64 * n as f64 + self.reads_output() * size_c))
            .bytes(self.pattern_bytes(format, a.shape(), nnz) + values * Self::VALUE))
    }

    pub fn sddmm(&self) -> Result<Row, Failure> {
        let (Self { flags, chosen, alpha, beta, .. }, settings) = (*self, &self.context.settings);
        let options =
            SddmmOptions::new().operation_a(chosen.operation_a).operation_b(chosen.operation_b);
        let format = SparseFormat::from(chosen.format);
        let c = &self.matrix((flags.m, flags.n), false, format)?;
        let ((m, n), k, nnz) = (c.shape(), flags.k, c.nnz());
        let order_b = chosen.order_b.unwrap_or(chosen.order);
        let a = &self.dense(chosen.operation_a.orient((m, k)), chosen.order)?;
        let b = &self.dense(chosen.operation_b.orient((k, n)), order_b)?;

        let timed = if let Some(device) = self.device {
            let (a, b) = (&DenseBuffer::from_host(a, device)?, &DenseBuffer::from_host(b, device)?);
            self.time(&mut Buffer::from_slice(c.values(), device)?, &|| {
                let mut plan =
                    any_width!(c, c => gpu::SddmmPlan::new(c.pattern(), options, device))?;
                Ok(call(move |c| plan.run(alpha, a, b, beta, c)))
            })
        } else {
            self.time(&mut c.values().to_vec(), &|| {
                let mut plan = any_width!(c, c => SddmmPlan::new(c.pattern(), options, settings))?;
                Ok(call(move |c: &mut Vec<T>| plan.run(alpha, a, b, beta, c)))
            })
        };
        let row = self.verified(timed?, || {
            let mut values = c.values().to_vec();
            any_width!(c, c => {
                let mut c = Matrix::new(*c.pattern(), &mut values[..])?;
                sddmm(options, alpha, a, b, beta, &mut c)
            })?;
            Ok(values)
        })?;

        let (terms, added) = (2.0 * k as f64, self.reads_output());
        let row = row.with("format", format);
        Ok((row.with("transA", chosen.operation_a).with("transB", chosen.operation_b))
            .sizes(["M", "N", "K", "nnz"], [m, n, k, nnz])
            .factors(chosen)
            .flops(nnz as f64 * (terms + 2.0 * added))
            .bytes(
                self.pattern_bytes(format, (m, n), nnz)
                    + nnz as f64 * (terms + added) * Self::VALUE,
            ))
    }
}
