//! C = alpha A B + beta D, where B and D are random.

use sparsely_gpu::{self as gpu, Buffer};
use sparsely_std::descriptor::{IndexBase, Operation};
use sparsely_std::generate::{Generator, RandomOptions};
use sparsely_std::{CsrVec, Index, Scalar, SparseFormat, Spgemm, SpgemmPlan, SpgemmValues, spgemm};

use super::case::Case;
use super::row::Row;
use crate::failure::Failure;

impl<T: Scalar, I: Index, O: Index> Case<'_, T, I, O> {
    /// A call is the numeric stage if it `reuses` the pattern, and otherwise every stage.
    pub fn spgemm(&self, reuses: bool) -> Result<Row, Failure> {
        let Self { flags, chosen, alpha, beta, .. } = *self;
        if [chosen.operation_a, chosen.operation_b] != [Operation::None; 2] {
            return Err(Failure::Usage("csrgemm transposes neither A nor B".into()));
        }
        let a: CsrVec<T, I, O> =
            self.conversion(chosen.base_a)?.convert(&self.matrix((flags.m, flags.k), false)?)?;
        let ((m, k), n) = (a.shape(), flags.n);
        let b = random((k, n), 1, chosen.base_b)?;
        let d = (beta != T::ZERO).then(|| random((m, n), 2, chosen.base_d)).transpose()?;
        let mut product = Spgemm::new(a.pattern(), b.pattern())?.base(chosen.base_c);
        let mut values = SpgemmValues::new(alpha, a.values(), b.values());
        if let Some(d) = &d {
            (product, values) = (product.plus(d.pattern())?, values.plus(beta, d.values()));
        }

        let settings = &self.context.settings;
        let nnz_c = SpgemmPlan::<T, I, O>::new(product, settings)?.pattern().indices().len();
        let timed = if let Some(device) = self.device {
            let upload = |matrix: &CsrVec<T, I, O>| Buffer::from_slice(matrix.values(), device);
            let (a, b, d) = (upload(&a)?, upload(&b)?, d.as_ref().map(upload).transpose()?);
            let plan = || gpu::SpgemmPlan::new(product, device);
            self.time(plan, Buffer::zeros(nnz_c, device)?, |kept, c| {
                if !reuses {
                    *kept = plan()?;
                }
                kept.run(alpha, &a, &b, d.as_ref().map(|d| (beta, d)), c)
            })?
            .without_last()
        } else {
            let plan = || SpgemmPlan::new(product, settings);
            self.time(plan, self.vector(nnz_c)?, |plan, c| match reuses {
                true => plan.run(values, c),
                false => spgemm(product, values, settings).map(|whole| *c = whole.into_parts().1),
            })?
            .without_last()
        };
        let row = self.verified(timed, || {
            let workspace = &mut vec![0; product.workspace()];
            let symbolic =
                product.count(Vec::<O>::new(), workspace)?.symbolic(Vec::<I>::new(), workspace)?;
            let mut c = vec![T::ZERO; symbolic.pattern().indices().len()];
            Ok(symbolic.numeric(values, &mut c, workspace).map(|()| c)?)
        })?;

        let lengths: Vec<_> = b.pattern().lanes().map(|row| row.len()).collect();
        let [nnz_a, nnz_b] = [&a, &b].map(|matrix| matrix.values().len());
        let nnz_d = d.as_ref().map_or(0, |d| d.values().len());
        let flops = a.entries().map(|entry| 2 * lengths[entry.col] + 1).sum::<usize>() + nnz_d;
        let terms = [(m, nnz_a), (k, nnz_b), (m, nnz_c)].into_iter().chain(d.map(|_| (m, nnz_d)));
        let bytes = terms.map(|(rows, nnz)| {
            Self::pattern_bytes(SparseFormat::Csr, (rows, n), nnz) + nnz as f64 * Self::SIZES[0]
        });
        let analysis = row.measurement.setup.as_secs_f64() * 1e3;
        Ok((row.with("opA", chosen.operation_a).with("opB", chosen.operation_b))
            .sizes(["M", "N", "K"], [m, n, k])
            .sizes(["nnz_A", "nnz_B", "nnz_C", "nnz_D"], [nnz_a, nnz_b, nnz_c, nnz_d])
            .real("alpha", chosen.alpha)
            .real("beta", chosen.beta)
            .flops(flops as f64)
            .bytes(bytes.sum())
            .real("analysis msec", analysis))
    }
}

fn random<T: Scalar, I: Index, O: Index>(
    shape: (usize, usize),
    seed: u64,
    base: IndexBase,
) -> Result<CsrVec<T, I, O>, sparsely_std::Error> {
    Generator::random(shape, RandomOptions::new().seed(seed)).to_csr(base)
}
