//! To and from dense matrices, and from CSR to CSC and HYB.

use sparsely_gpu::{self as gpu, Buffer, DenseBuffer, Device};
use sparsely_std::descriptor::{Action, Order};
use sparsely_std::{AnyPattern, DensePattern, DenseVec, Index, Matrix, Pattern};
use sparsely_std::{Scalar, SparseFormat, SparseVec};

use super::case::{Case, Timed, call};
use super::row::Row;
use crate::compute::{Stored, Widths, any_width, in_widths};
use crate::failure::Failure;

impl<T: Scalar> Case<'_, T> {
    pub fn sparse_to_dense(&self, format: SparseFormat) -> Result<Row, Failure> {
        let a = &self.matrix((self.flags.m, self.flags.n), false, format)?;
        let (expected, nnz) = (self.densified(a)?, a.values().len());
        let mut blank = expected.clone();
        blank.values_mut().fill(T::ZERO);
        let timed = if let Some(device) = self.device {
            let values = &Buffer::from_slice(a.values(), device)?;
            self.time(&mut DenseBuffer::from_host(&blank, device)?, &|| {
                let mut plan = any_width!(a, a => gpu::ToDensePlan::new(a.pattern(), device))?;
                Ok(call(move |dense| plan.run(values, dense)))
            })
        } else {
            let conversion = self.conversion(self.chosen.base_a)?;
            self.time(&mut blank, &|| {
                Ok(call(move |dense| any_width!(a, a => conversion.to_dense(a, dense))))
            })
        };
        let row = self.verified(timed?, || Ok(expected.into_parts().1))?;
        let again = if format == SparseFormat::Coo { 0.0 } else { nnz as f64 * Self::VALUE };
        Ok(self.dense_row(row, format, *blank.pattern(), nnz, again))
    }

    pub fn dense_to_sparse(&self, format: SparseFormat) -> Result<Row, Failure> {
        let source = self.matrix((self.flags.m, self.flags.n), false, SparseFormat::Csr)?;
        let dense = &self.densified(&source)?;
        let (timed, result) = if let Some(device) = self.device {
            let dense = &DenseBuffer::from_host(dense, device)?;
            match self.widths {
                Widths::Narrow => self.on_gpu(dense, format, device, Stored::Narrow),
                Widths::WideOffsets => self.on_gpu(dense, format, device, Stored::WideOffsets),
                Widths::Wide => self.on_gpu(dense, format, device, Stored::Wide),
            }?
        } else {
            let conversion = self.conversion(self.chosen.base_a)?;
            self.time_conversion(&|| {
                Ok(in_widths!(self.widths, conversion.convert_to(format, dense))?)
            })?
        };
        let nnz = dense.values().iter().filter(|&&value| value != T::ZERO).count();
        if self.flags.verify == 1 {
            same(result.values().len() == nnz && self.densified(&result)? == *dense)?;
        }
        let (rows, cols) = dense.shape();
        let lanes = if format == SparseFormat::Csc { cols } else { rows };
        let offsets = if format == SparseFormat::Coo { 0 } else { 2 * (lanes + 1) };
        let again = offsets as f64 * self.index_sizes()[0];
        Ok(self.dense_row(timed.into_row(), format, *dense.pattern(), nnz, again))
    }

    /// Times `dense` to COO, CSR or CSC on a GPU. The values are downloaded only afterwards.
    fn on_gpu<I: Index, O: Index>(
        &self,
        dense: &DenseBuffer<T>,
        format: SparseFormat,
        device: &Device,
        stored: fn(SparseVec<T, I, O>) -> Stored<T>,
    ) -> Result<(Timed<T>, Stored<T>), Failure> {
        let base = self.chosen.base_a;
        let convert = || match format {
            SparseFormat::Coo => dense.to_coo(base, device).map(|(p, v)| (AnyPattern::Coo(p), v)),
            SparseFormat::Csr => dense.to_csr(base, device).map(|(p, v)| (AnyPattern::Csr(p), v)),
            _ => dense.to_csc(base, device).map(|(p, v)| (AnyPattern::Csc(p), v)),
        };
        let (pattern, mut values) = convert()?;
        let timed =
            self.time(&mut values, &|| Ok(call(|values| convert().map(|new| *values = new.1))))?;
        Ok((timed, stored(Matrix::new(pattern, values.to_vec()?)?)))
    }

    /// Upstream counts `again` bytes beside those of both matrices.
    fn dense_row(
        &self,
        row: Row,
        format: SparseFormat,
        dense: DensePattern,
        nnz: usize,
        again: f64,
    ) -> Row {
        let (m, n) = dense.shape();
        let values = (m as f64 * n as f64 + nnz as f64) * Self::VALUE;
        let row = row.with("order", dense.order());
        row.sizes(["M", "N", "LD", "nnz"], [m, n, dense.leading(), nnz])
            .bytes(self.pattern_bytes(format, (m, n), nnz) + values + again)
    }

    /// `a` as a dense matrix, by the plainest means.
    fn densified(&self, a: &Stored<T>) -> Result<DenseVec<T>, Failure> {
        let ((rows, cols), order) = (a.shape(), self.chosen.order);
        let leading = self.chosen.denseld.max(if order == Order::Row { cols } else { rows });
        let pattern = DensePattern::with_leading((rows, cols), order, leading)?;
        let mut values = self.context.settings.zeros(pattern.slots())?;
        a.for_each_position(&mut |at| {
            if let Some(slot) = pattern.slot(at.row, at.col) {
                values[slot] += a.values()[at.value];
            }
        });
        Ok(Matrix::new(pattern, values)?)
    }

    /// From CSR to CSC or HYB.
    pub fn convert(&self, format: SparseFormat) -> Result<Row, Failure> {
        if self.device.is_some() {
            return Err(Failure::Usage("csr2csc and csr2hyb run only on the cpu back end".into()));
        }
        let a = self.matrix((self.flags.m, self.flags.n), false, SparseFormat::Csr)?;
        let action = if format == SparseFormat::Csc { self.chosen.action } else { Action::Numeric };
        let conversion = self.conversion(self.chosen.base_a)?.action(action);
        let (timed, result) = self.time_conversion(&|| Ok(a.convert(conversion, format)?))?;
        if self.flags.verify == 1 {
            let entries = |matrix: &Stored<T>| {
                let value = |slot| (action == Action::Numeric).then(|| matrix.values()[slot]);
                let positions = matrix.sorted_positions().into_iter();
                Vec::from_iter(positions.map(|(row, col, slot)| (row, col, value(slot))))
            };
            same(entries(&a) == entries(&result))?;
        }

        let ((m, n), nnz, [offset, index]) = (a.shape(), a.values().len(), self.index_sizes());
        let row = timed.into_row().sizes(["M", "N"], [m, n]);
        let parts = any_width!(&result, result => match result.pattern() {
            AnyPattern::Hyb(hyb) => Some((hyb.ell().slots(), hyb.coo().slots())),
            _ => None,
        });
        Ok(if let Some((ell, coo)) = parts {
            let pattern = (m + 1) as f64 * offset + (ell + 2 * coo) as f64 * index;
            row.sizes(["ELL nnz", "COO nnz"], [ell, coo])
                .bytes(pattern + (nnz + ell + coo) as f64 * Self::VALUE)
        } else {
            let moved = index + if action == Action::Numeric { Self::VALUE } else { 0.0 };
            (row.with("nnz", nnz).with("action", action))
                .bytes((m + n + 2) as f64 * offset + 2.0 * nnz as f64 * moved)
        })
    }

    /// Each call allocates its result.
    fn time_conversion(
        &self,
        convert: &dyn Fn() -> Result<Stored<T>, Failure>,
    ) -> Result<(Timed<T>, Stored<T>), Failure> {
        let mut result = convert()?;
        let timed = self.time(&mut result, &|| Ok(call(|old| convert().map(|new| *old = new))))?;
        Ok((timed, result))
    }
}

fn same(is_same: bool) -> Result<(), Failure> {
    let wrong = || Failure::Operation("verification failed: the result is another matrix".into());
    is_same.then_some(()).ok_or_else(wrong)
}
