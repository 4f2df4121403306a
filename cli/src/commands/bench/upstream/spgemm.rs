//! C = alpha A B + beta D, where B and D are random.

use sparsely_gpu::{self as gpu, Buffer};
use sparsely_std::descriptor::{IndexBase, Operation};
use sparsely_std::generate::{Generator, RandomOptions};
use sparsely_std::{
    CsrVec, Index, Pattern, Scalar, SparseFormat, Spgemm, SpgemmPlan, SpgemmValues,
};

use super::case::{Case, call};
use super::row::Row;
use crate::compute::Widths;
use crate::failure::Failure;

impl<T: Scalar> Case<'_, T> {
    /// A call is the numeric stage if it `reuses` the pattern, and otherwise every stage.
    pub fn spgemm(&self, reuses: bool) -> Result<Row, Failure> {
        let chosen = self.chosen;
        if [chosen.operation_a, chosen.operation_b] != [Operation::None; 2] {
            return Err(Failure::Usage("csrgemm transposes neither A nor B".into()));
        }
        let (row, Counts { shape: [m, n, k], entries, products }) = match self.widths {
            Widths::Narrow => self.time_spgemm::<u32, u32>(reuses),
            Widths::WideOffsets => self.time_spgemm::<u32, u64>(reuses),
            Widths::Wide => self.time_spgemm::<u64, u64>(reuses),
        }?;
        let terms =
            [m, k, m, m].into_iter().zip(entries).take(3 + usize::from(self.beta != T::ZERO));
        let bytes = terms.map(|(rows, nnz)| {
            self.pattern_bytes(SparseFormat::Csr, (rows, n), nnz) + nnz as f64 * Self::VALUE
        });
        let analysis = row.measurement.setup.as_secs_f64() * 1e3;
        Ok((row.with("opA", chosen.operation_a).with("opB", chosen.operation_b))
            .sizes(["M", "N", "K"], [m, n, k])
            .sizes(["nnz_A", "nnz_B", "nnz_C", "nnz_D"], entries)
            .factors(chosen)
            .flops((2 * products + entries[0] + entries[3]) as f64)
            .bytes(bytes.sum())
            .real("analysis msec", analysis))
    }

    fn time_spgemm<I: Index, O: Index>(&self, reuses: bool) -> Result<(Row, Counts), Failure> {
        let Self { flags, chosen, alpha, beta, .. } = *self;
        let a: CsrVec<T, I, O> = self.with_source((flags.m, flags.k), false, |a| a.load())?;
        let a: CsrVec<T, I, O> = self.conversion(chosen.base_a)?.convert(&a)?;
        let ((m, k), n) = (a.shape(), flags.n);
        let b = random((k, n), 1, chosen.base_b)?;
        let d = (beta != T::ZERO).then(|| random((m, n), 2, chosen.base_d)).transpose()?;
        let mut product = Spgemm::new(a.pattern(), b.pattern())?.base(chosen.base_c);
        let mut values = SpgemmValues::new(alpha, a.values(), b.values());
        if let Some(d) = &d {
            (product, values) = (product.plus(d.pattern())?, values.plus(beta, d.values()));
        }

        let settings = &self.context.settings;
        let nnz_c = SpgemmPlan::<T>::new(product, settings)?.slots();
        let timed = if let Some(device) = self.device {
            let upload = |matrix: &CsrVec<T, I, O>| Buffer::from_slice(matrix.values(), device);
            let (a, b, d) = (upload(&a)?, upload(&b)?, d.as_ref().map(upload).transpose()?);
            let values = gpu::SpgemmValues::new(alpha, &a, &b);
            let values = d.as_ref().map_or(values, |d| values.plus(beta, d));
            let plan = || gpu::SpgemmPlan::new(product, device);
            self.time(&mut Buffer::zeros(nnz_c, device)?, &|| {
                let mut kept = plan()?;
                Ok(call(move |c| if reuses { kept.run(values, c) } else { plan()?.run(values, c) }))
            })
        } else {
            self.time(&mut self.vector(nnz_c)?, &|| {
                let mut kept = SpgemmPlan::new(product, settings)?;
                Ok(call(move |c: &mut Vec<T>| match reuses {
                    true => kept.run(values, c),
                    false => {
                        settings.spgemm_with(product, values).map(|all| *c = all.into_parts().1)
                    }
                }))
            })
        };
        let row = self.verified(timed?, || {
            let workspace = &mut vec![0; product.workspace()];
            let symbolic =
                product.count(Vec::<O>::new(), workspace)?.symbolic(Vec::<I>::new(), workspace)?;
            let mut c = vec![T::ZERO; symbolic.pattern().indices().len()];
            Ok(symbolic.numeric(values, &mut c, workspace).map(|()| c)?)
        })?;

        let lengths: Vec<_> = b.pattern().lanes().map(|row| row.len()).collect();
        let products = a.pattern().positions().map(|at| lengths[at.col]).sum();
        let nnz_d = d.as_ref().map_or(0, |d| d.values().len());
        let entries = [a.values().len(), b.values().len(), nnz_c, nnz_d];
        Ok((row, Counts { shape: [m, n, k], entries, products }))
    }
}

struct Counts {
    /// M, N and K.
    shape: [usize; 3],
    /// Those of A, B, C and D.
    entries: [usize; 4],
    /// The pairs of entries that are multiplied.
    products: usize,
}

fn random<T: Scalar, I: Index, O: Index>(
    shape: (usize, usize),
    seed: u64,
    base: IndexBase,
) -> Result<CsrVec<T, I, O>, sparsely_std::Error> {
    Generator::random(shape, RandomOptions::new().seed(seed)).to_csr(base)
}
