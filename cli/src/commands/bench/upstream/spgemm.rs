//! C = alpha A B + beta D, where B and D are random.

use sparsely_gpu::{self as gpu, Buffer};
use sparsely_std::descriptor::{IndexBase, Operation};
use sparsely_std::generate::{Generator, RandomOptions};
use sparsely_std::{ReadOptions, Reader, Scalar, SparseFormat, SpgemmValues};

use super::case::{Case, call};
use super::row::Row;
use crate::compute::{Stored, sparse_product};
use crate::failure::Failure;
use crate::input::Operand;

impl<T: Scalar> Case<'_, T> {
    /// A call is the numeric stage if it `reuses` the pattern, and otherwise every stage.
    pub fn spgemm(&self, reuses: bool) -> Result<Row, Failure> {
        let chosen = self.chosen;
        if [chosen.operation_a, chosen.operation_b] != [Operation::None; 2] {
            return Err(Failure::Usage("csrgemm transposes neither A nor B".into()));
        }
        let (row, Counts { shape: [m, n, k], entries, products }) = self.time_spgemm(reuses)?;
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

    fn time_spgemm(&self, reuses: bool) -> Result<(Row, Counts), Failure> {
        let (Self { flags, chosen, alpha, beta, .. }, settings) = (*self, &self.context.settings);
        let a =
            self.with_source((flags.m, flags.k), false, |a| Stored::load_csr(a, self.widths))?;
        let a = a.convert(self.conversion(chosen.base_a)?, SparseFormat::Csr)?;
        let ((m, k), n) = (a.shape(), flags.n);
        let b = self.random((k, n), 1, chosen.base_b)?;
        let d = (beta != T::ZERO).then(|| self.random((m, n), 2, chosen.base_d)).transpose()?;
        let product = &sparse_product([&a, &b], d.as_ref(), chosen.base_c)?;
        let values = SpgemmValues::new(alpha, a.values(), b.values());
        let values = d.as_ref().map_or(values, |d| values.plus(beta, d.values()));

        let nnz_c = product.plan(settings)?.slots();
        let timed = if let Some(device) = self.device {
            let upload = |matrix: &Stored<T>| Buffer::from_slice(matrix.values(), device);
            let (a, b, d) = (upload(&a)?, upload(&b)?, d.as_ref().map(upload).transpose()?);
            let values = gpu::SpgemmValues::new(alpha, &a, &b);
            let values = d.as_ref().map_or(values, |d| values.plus(beta, d));
            let plan = || product.gpu_plan(None, device);
            self.time(&mut Buffer::zeros(nnz_c, device)?, &|| {
                let mut kept = plan()?;
                Ok(call(move |c| {
                    Ok::<_, Failure>(if reuses {
                        kept.run(values, c)
                    } else {
                        plan()?.run(values, c)
                    }?)
                }))
            })
        } else {
            self.time(&mut self.vector(nnz_c)?, &|| {
                let mut kept = product.plan(settings)?;
                Ok(call(move |c: &mut Vec<T>| match reuses {
                    true => kept.run(values, c),
                    false => product.multiply(values, settings).map(|all| *c = all.into_values()),
                }))
            })
        };
        let row = self.verified(timed?, || Ok(product.multiply_plainly(values)?))?;

        let (mut lengths, mut products) = (vec![0; k], 0);
        b.for_each_position(&mut |at| lengths[at.row] += 1);
        a.for_each_position(&mut |at| products += lengths[at.col]);
        let nnz_d = d.as_ref().map_or(0, |d| d.values().len());
        let entries = [a.values().len(), b.values().len(), nnz_c, nnz_d];
        Ok((row, Counts { shape: [m, n, k], entries, products }))
    }

    fn random(
        &self,
        shape: (usize, usize),
        seed: u64,
        base: IndexBase,
    ) -> Result<Stored<T>, Failure> {
        let (generator, settings) =
            (Generator::random(shape, RandomOptions::new().seed(seed)), &self.context.settings);
        let reader = Reader::generate(generator, ReadOptions::new(), settings);
        let csr = Stored::load_csr(Operand::new(reader, "rand".as_ref(), None)?, self.widths)?;
        Ok(csr.convert(settings.conversion().base(base), SparseFormat::Csr)?)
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
