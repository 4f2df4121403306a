//! Vector operations and conjugate gradients, on threads.

use sparsely_std::descriptor::Operation;
use sparsely_std::executor::RunSpmv;
use sparsely_std::solvers::{Identity, LinearOperator, Stopping, cg};
use sparsely_std::{Complex, Error, Executor, Settings, SparseMatrix};
use sparsely_suite::{plans, vectors};

fn thread_counts() -> [Settings; 3] {
    [1, 2, 5].map(|threads| Settings::new().threads(threads))
}

#[test]
fn vectors_are_summed_and_multiplied() {
    vectors::check(&Settings::new().threads(3));
}

#[test]
fn the_suite_passes_in_every_type() {
    let settings = &thread_counts();
    plans::cg::<f32>(settings);
    plans::cg::<f64>(settings);
    plans::cg::<Complex<f32>>(settings);
    plans::cg::<Complex<f64>>(settings);
}

#[test]
fn a_long_solve_has_the_same_bits_on_any_number_of_threads() -> Result<(), Error> {
    let size = 140_000;
    let beside = (1..size).flat_map(|i| [(i, i - 1, -1.0), (i - 1, i, -1.0)]);
    let a =
        SparseMatrix::from_triplets((size, size), (0..size).map(|i| (i, i, 20.0)).chain(beside))?;
    let b = Vec::from_iter((0..size).map(|i| (i as f64).sin()));
    let (outcome, _) = plans::same_on_each(&thread_counts(), |on| {
        let (mut space, plan) = (on.vector_plan()?, on.packed_spmv_plan(&a, Operation::None)?);
        let (mut x, mut work) = (vec![0.0; size], [(); 3].map(|()| vec![0.0; size]));
        cg(&mut space, plan, Identity, &b, &mut x, &mut work, Stopping::new()).map(|end| (end, x))
    })?;
    assert!(outcome.converged() && outcome.iterations > 2, "{outcome}");
    Ok(())
}

#[test]
fn an_operator_has_the_shape_and_the_product_of_its_operation() -> Result<(), Error> {
    fn product(mut a: impl LinearOperator<Vector = [f64], Error = Error>) -> Vec<f64> {
        let (rows, cols) = a.shape();
        let mut y = vec![f64::NAN; rows];
        a.apply(&vec![1.0; cols], &mut y).map(|()| y).unwrap()
    }
    let (a, on) =
        (SparseMatrix::from_triplets((1, 2), [(0, 0, 1.0), (0, 1, 2.0)])?, Settings::new());
    let mut plan = on.spmv_plan(a.pattern(), Operation::Transpose)?;
    assert_eq!(product(&a), [3.0]);
    assert_eq!(product(plan.with_values(&[5.0, 6.0])), [5.0, 6.0]);
    assert_eq!(product(on.packed_spmv_plan(&a, Operation::Transpose)?), [1.0, 2.0]);
    Ok(())
}
