//! To and from dense matrices, and from CSR to CSC and HYB.

use sparsely_gpu::{self as gpu, Buffer, DenseBuffer};
use sparsely_std::descriptor::{Action, Order};
use sparsely_std::{AnyPattern, Assembly, ByCol, ByRow, CsrVec, DensePattern, DenseVec, Index};
use sparsely_std::{Matrix, Pattern, Scalar, SparseFormat};

use super::case::{Case, Output, Timed};
use super::row::Row;
use crate::failure::Failure;

impl<T: Scalar, I: Index, O: Index> Case<'_, T, I, O> {
    pub fn sparse_to_dense(&self, format: SparseFormat) -> Result<Row, Failure> {
        let csr = self.matrix((self.flags.m, self.flags.n), false)?;
        let (expected, nnz) = (self.spread(&csr)?, csr.values().len());
        let (a, pattern) = (self.store(csr, format)?, *expected.pattern());
        let blank = Matrix::new(pattern, vec![T::ZERO; expected.values().len()])?;
        let timed = if let Some(device) = self.device {
            let values = Buffer::from_slice(a.values(), device)?;
            let plan = || gpu::ToDensePlan::new(a.pattern(), device);
            let dense = DenseBuffer::from_host(&blank, device)?;
            self.time(plan, dense, |plan, dense| plan.run(&values, dense))?.without_last()
        } else {
            let conversion = self.conversion(self.chosen.base_a)?;
            self.time(|| Ok(()), blank, |(), dense| conversion.to_dense(&a, dense))?.without_last()
        };
        let row = self.verified(timed, || Ok(expected.into_parts().1))?;
        let again = if format == SparseFormat::Coo { 0.0 } else { nnz as f64 * Self::SIZES[0] };
        Ok(Self::dense_row(row, format, pattern, nnz, again))
    }

    pub fn dense_to_sparse(&self, format: SparseFormat) -> Result<Row, Failure> {
        let dense = self.spread(&self.matrix((self.flags.m, self.flags.n), false)?)?;
        let base = self.chosen.base_a;
        let (timed, result) = if let Some(device) = self.device {
            let (dense, mut found) = (DenseBuffer::from_host(&dense, device)?, None);
            let timed = self.time(
                || Ok(()),
                Buffer::zeros(0, device)?,
                |(), values| {
                    let pattern;
                    (pattern, *values) = match format {
                        SparseFormat::Coo => {
                            dense.to_coo(base, device).map(|(p, v)| (AnyPattern::Coo(p), v))
                        }
                        SparseFormat::Csr => dense
                            .to_compressed::<ByRow, O, I>(base, device)
                            .map(|(p, v)| (AnyPattern::Csr(p), v)),
                        _ => dense
                            .to_compressed::<ByCol, O, I>(base, device)
                            .map(|(p, v)| (AnyPattern::Csc(p), v)),
                    }?;
                    found = Some(pattern);
                    Ok::<_, gpu::Error>(())
                },
            )?;
            let result =
                found.map(|pattern| Ok::<_, Failure>(Matrix::new(pattern, timed.last.to_vec()?)?));
            (timed.without_last(), result.transpose()?)
        } else {
            let conversion = self.conversion(base)?;
            let (timed, result) = self.time_conversion(|| conversion.convert_to(format, &dense))?;
            (timed, Some(result))
        };
        let expected = dense.entries().filter(|entry| entry.value != T::ZERO);
        let nnz = expected.clone().count();
        if let Some(result) = result.filter(|_| self.flags.verify == 1) {
            same(result.values().len() == nnz && self.spread(&result)? == dense)?;
        }
        let (rows, cols) = dense.shape();
        let lanes = if format == SparseFormat::Csc { cols } else { rows };
        let again = if format == SparseFormat::Coo {
            0.0
        } else {
            2.0 * (lanes + 1) as f64 * Self::SIZES[1]
        };
        Ok(Self::dense_row(timed.into_row(), format, *dense.pattern(), nnz, again))
    }

    /// Upstream counts `again` bytes beside those of both matrices.
    fn dense_row(
        row: Row,
        format: SparseFormat,
        dense: DensePattern,
        nnz: usize,
        again: f64,
    ) -> Row {
        let (m, n) = dense.shape();
        let values = (m as f64 * n as f64 + nnz as f64) * Self::SIZES[0];
        (row.with("order", dense.order())
            .sizes(["M", "N", "LD", "nnz"], [m, n, dense.leading(), nnz]))
        .bytes(Self::pattern_bytes(format, (m, n), nnz) + values + again)
    }

    /// `a` as a dense matrix, by the plainest means.
    fn spread(&self, a: &Matrix<impl Pattern, Vec<T>>) -> Result<DenseVec<T>, Failure> {
        let ((rows, cols), order) = (a.shape(), self.chosen.order);
        let leading = self.chosen.denseld.max(if order == Order::Row { cols } else { rows });
        let pattern = DensePattern::with_leading((rows, cols), order, leading)?;
        let mut values = self.vector(pattern.slots())?;
        values.fill(T::ZERO);
        for (slot, value) in
            a.entries().filter_map(|at| Some((pattern.slot(at.row, at.col)?, at.value)))
        {
            values[slot] += value;
        }
        Ok(Matrix::new(pattern, values)?)
    }

    /// From CSR to CSC or HYB.
    pub fn convert(&self, format: SparseFormat) -> Result<Row, Failure> {
        if self.device.is_some() {
            return Err(Failure::Usage("csr2csc and csr2hyb run only on the cpu back end".into()));
        }
        let csr = self.matrix((self.flags.m, self.flags.n), false)?;
        let action = if format == SparseFormat::Csc { self.chosen.action } else { Action::Numeric };
        let (a, conversion) =
            (self.store(csr.clone(), SparseFormat::Csr)?, self.conversion(self.chosen.base_a)?);
        let (timed, result) =
            self.time_conversion(|| conversion.action(action).convert_to::<T, I, O>(format, &a))?;
        if self.flags.verify == 1 {
            let back: CsrVec<T, I, O> = Assembly::new().assemble(&result)?;
            same(back.pattern() == csr.pattern() && (action == Action::Symbolic || back == csr))?;
        }

        let ((m, n), nnz, [value, offset, index]) = (csr.shape(), csr.values().len(), Self::SIZES);
        let row = timed.into_row().sizes(["M", "N"], [m, n]);
        Ok(if let AnyPattern::Hyb(hyb) = result.pattern() {
            let (ell, coo) = (hyb.ell().slots(), hyb.coo().slots());
            let pattern = (m + 1) as f64 * offset + (ell + 2 * coo) as f64 * index;
            row.sizes(["ELL nnz", "COO nnz"], [ell, coo])
                .bytes(pattern + (nnz + ell + coo) as f64 * value)
        } else {
            let moved = index + if action == Action::Numeric { value } else { 0.0 };
            (row.with("nnz", nnz).with("action", action))
                .bytes((m + n + 2) as f64 * offset + 2.0 * nnz as f64 * moved)
        })
    }

    /// Each call allocates its result.
    fn time_conversion<R: Output<T>>(
        &self,
        convert: impl Fn() -> Result<R, sparsely_std::Error>,
    ) -> Result<(Timed<T>, R), Failure> {
        Ok(self
            .time(|| Ok(()), convert()?, |(), result| convert().map(|new| *result = new))?
            .split())
    }
}

fn same(is_same: bool) -> Result<(), Failure> {
    let wrong = || Failure::Operation("verification failed: the result is another matrix".into());
    is_same.then_some(()).ok_or_else(wrong)
}
