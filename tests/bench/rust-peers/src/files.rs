//! sprs's reader and writer. faer has none.

use sparsely_std::descriptor::Operation;
use sparsely_std::{CsrVec, load, spmv};
use sprs::{CsMatI, TriMatI};

use crate::{Failure, Figures, best, least_of, milliseconds, operand};

/// sprs reads `real` files into floats, and no others.
fn read(path: &str) -> Option<TriMatI<f64, u32>> {
    sprs::io::read_matrix_market(path).ok()
}

fn to_csr(triplets: TriMatI<f64, u32>) -> CsMatI<f64, u32> {
    triplets.to_csr()
}

/// Nothing, if sprs cannot read the file.
pub fn time(job: &str, path: &str) -> Result<Figures<'static>, Failure> {
    let Some(triplets) = read(path) else { return Ok(Vec::new()) };
    let copy = tempfile::NamedTempFile::new()?;
    let time = match job {
        "read" => best(|| read(path)),
        "load" => best(|| read(path).map(to_csr)),
        _ => best(|| sprs::io::write_matrix_market(&copy, &triplets).expect("the disk has room")),
    };
    Ok(vec![("sprs", time)])
}

/// Our speed-up for reading `path` and multiplying once, if both libraries read it.
pub fn small_speedup(path: &str) -> Option<f64> {
    let (rows, cols) = load::<CsrVec<f64>>(path).ok()?.shape();
    // sprs never returns from a file whose lines end in bare returns, and panics on some others.
    std::fs::read(path).ok()?.contains(&b'\n').then_some(())?;
    std::panic::catch_unwind(|| read(path).map(to_csr)).ok()??;
    let (x, mut y) = (Vec::from_iter((0..cols).map(operand)), vec![0.0; rows]);
    let (mut theirs, mut ours) = (f64::INFINITY, f64::INFINITY);
    // Taking turns spreads a neighbour's noise over both.
    for _ in 0..4 {
        let mut multiply =
            |a: CsMatI<f64, u32>| sprs::prod::mul_acc_mat_vec_csr(a.view(), &x[..], &mut y[..]);
        theirs = theirs
            .min(least_of(2, 5, || milliseconds(|| read(path).map(to_csr).map(&mut multiply))));
        let mut multiply = |a: CsrVec<f64>| spmv(Operation::None, 1.0, &a, &x, 0.0, &mut y);
        ours = ours.min(least_of(2, 5, || milliseconds(|| load(path).map(&mut multiply))));
    }
    Some(theirs / ours)
}
