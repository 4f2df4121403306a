//! Any small system by any method: success must mean a small residual, and a matrix that is
//! diagonally dominant must be solved.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use sparsely_std::solvers::{
    Method, PreconditionerKind, Reason, Solver, SolverOptions, Stopping, norm,
};
use sparsely_std::{Settings, SparseMatrix};

/// Mostly small integers, which make matrices singular, and now and then any bits at all.
fn value(bytes: &mut Unstructured<'_>) -> Result<f64> {
    Ok(match bytes.arbitrary::<u8>()? {
        255 => bytes.arbitrary()?,
        power @ 240.. => 10f64.powi(4 * (i32::from(power) - 247)),
        small => f64::from(small % 9) - 4.0,
    })
}

fn check(bytes: &mut Unstructured<'_>) -> Result<()> {
    let method = *bytes.choose(Method::ALL)?;
    let preconditioner = *bytes.choose(PreconditionerKind::ALL)?;
    let [is_square, is_symmetric, is_dominant] = [1, 2, 4].map({
        let flags: u8 = bytes.arbitrary()?;
        move |bit| flags & bit != 0
    });
    // More than a hundred rows are needed for supernodes, and for a second level of multigrid.
    let rows = bytes.int_in_range(1..=130)?;
    let cols = if is_square || is_symmetric || is_dominant {
        rows
    } else {
        bytes.int_in_range(1..=130)?
    };
    let b = (0..rows)
        .map(|row| Ok(if row < 4 { value(bytes)? } else { 1.0 }))
        .collect::<Result<Vec<f64>>>()?;

    let mut entries = Vec::new();
    while !bytes.is_empty() {
        // A piece of a diagonal, so that few bytes make many entries.
        let [row, col, len] = bytes.arbitrary::<[u8; 3]>()?.map(usize::from);
        let value = value(bytes)?;
        for (row, col) in (0..=len % rows).map(|step| ((row + step) % rows, (col + step) % cols)) {
            entries.push((row, col, value));
            entries.extend(is_symmetric.then_some((col, row, value)));
        }
    }
    let total: f64 = entries.iter().map(|entry| entry.2.abs()).sum();
    entries.extend((0..rows).map(|row| (row, row, 1.0 + 2.0 * total)).filter(|_| is_dominant));
    let Ok(a) = SparseMatrix::<f64>::from_triplets((rows, cols), entries) else { return Ok(()) };

    let options = SolverOptions::from(method).preconditioner(preconditioner);
    let mut x = vec![0.0; cols];
    let outcome = Solver::new(&a, options, &Settings::new().threads(1))
        .and_then(|mut solver| solver.solve(&b, &mut x, Stopping::new().max_iterations(200)));
    let is_tame = total < 1e100 && (1e-100..1e100).contains(&norm(&b));
    match outcome.map(|outcome| outcome.reason) {
        Ok(Reason::Converged) => {
            // Another order of the sums may round differently.
            let (mut r, mut sizes) = (b.clone(), vec![0.0; rows]);
            for at in a.entries() {
                r[at.row] -= at.value * x[at.col];
                sizes[at.row] += (at.value * x[at.col]).abs();
            }
            assert!(!is_tame || norm(&r) <= 1.01e-8 * norm(&b) + 1e-14 * norm(&sizes));
        }
        failure => assert!(
            !(is_dominant && is_tame && options == SolverOptions::new()),
            "a dominant matrix was not solved: {failure:?}"
        ),
    }
    Ok(())
}

fuzz_target!(|bytes: &[u8]| {
    _ = check(&mut Unstructured::new(bytes));
});
