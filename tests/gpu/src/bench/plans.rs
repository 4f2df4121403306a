//! Times the making of an SpMV plan, in products of the same matrix on the CPU.

use std::time::Duration;

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::{SparseMatrix, spmv};
use sparsely_gpu::{Device, Error, SpmvPlan};

use super::clock::timed;
use crate::matrices::numbers;

/// Prints a table, one row at a time. The best of several runs counts, so compilation does not.
/// The upload does. On the stand-in driver it is a copy in the host's memory.
pub fn plans(
    device: &Device,
    matrices: impl Iterator<Item = Result<(String, SparseMatrix), Error>>,
) -> Result<(), Error> {
    println!("| Matrix | Entries | Plan, ms | CPU product, ms | Products |\n|---|--:|--:|--:|--:|");
    for matrix in matrices {
        let (name, a) = matrix?;
        let (x, mut y) = (numbers(a.ncols()), vec![0.0; a.nrows()]);
        let (mut plan, mut product) = (Duration::MAX, Duration::MAX);
        for _ in 0..7 {
            let made = timed(|| SpmvPlan::<f64>::new(a.pattern(), Operation::None, device))?;
            plan = plan.min(made.1);
            for _ in 0..3 {
                let run = timed(|| Ok(spmv(Operation::None, 1.0, &a, &x, 0.0, &mut y)?))?;
                product = product.min(run.1);
            }
        }
        let [plan, product] = [plan, product].map(|time| time.as_secs_f64() * 1e3);
        let millions = a.nnz() as f64 / 1e6;
        println!("| {name} | {millions:.1} M | {plan:.2} | {product:.3} | {:.1} |", plan / product);
    }
    Ok(())
}
