//! Tests a Gauss-Seidel solver on matrices that the `arbitrary` feature makes.
//!
//! ```sh
//! cargo run -p sparsely-core --features arbitrary --example fuzz_a_solver
//! ```
//!
//! Here the bytes are random. Under cargo-fuzz, the whole target would be
//! `fuzz_target!(|a: DiagonallyDominant<CsrVec<f64>>| check(&a.0));`.

use arbitrary::Unstructured;
use sparsely_core::descriptor::Operation;
use sparsely_core::fuzzing::DiagonallyDominant;
use sparsely_core::{CsrVec, spmv};

/// The code under test. It converges for every diagonally dominant matrix.
fn gauss_seidel(a: &CsrVec<f64>, b: &[f64]) -> Vec<f64> {
    let (pattern, mut x) = (a.pattern(), vec![0.0; b.len()]);
    let mut change = f64::INFINITY;
    while change > 1e-12 {
        change = 0.0;
        for (row, slots) in pattern.lanes().enumerate() {
            let (mut diagonal, mut residual) = (0.0, b[row]);
            for slot in slots {
                let col = pattern.indices()[slot] as usize - pattern.base() as usize;
                // A position may be stored twice, and then adds up.
                diagonal += if col == row { a.values()[slot] } else { 0.0 };
                residual -= a.values()[slot] * x[col];
            }
            x[row] += residual / diagonal;
            change = change.max((residual / diagonal).abs());
        }
    }
    x
}

/// The property: a solution that was planted is found again.
fn check(a: &CsrVec<f64>) {
    let planted = Vec::from_iter((0..a.shape().0).map(|row| row as f64 - 3.0));
    let mut b = vec![0.0; planted.len()];
    spmv(Operation::None, 1.0, a, &planted, 0.0, &mut b).expect("the matrix is square");
    let found = gauss_seidel(a, &b);
    assert!(found.iter().zip(planted).all(|(found, x)| (found - x).abs() < 1e-8), "{a:?}");
}

fn main() -> arbitrary::Result<()> {
    let (mut random, mut bytes, mut entries) = (fastrand::Rng::with_seed(1), [0; 1024], 0);
    for _ in 0..200 {
        random.fill(&mut bytes);
        let DiagonallyDominant(a) = Unstructured::new(&bytes).arbitrary()?;
        check(&a);
        entries += a.values().len();
    }
    println!("solved 200 systems, with {entries} entries in all");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
