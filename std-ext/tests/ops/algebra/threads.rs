//! Matrices large enough for several tasks give the results of `core`, on any number of threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sparsely_std::algebra::{self, Expression, MatrixNorm, Norm, Tolerance};
use sparsely_std::descriptor::{Direction, Operation};
use sparsely_std::{AssemblyMap, AssemblyPlan, CooVec, CsrVec, Error, PermutationVec, Settings};
use sparsely_std::{SparseMatrix, Symmetry};

use crate::matrices::operand;

const SIZE: usize = 6000;

/// About 300,000 entries, with empty rows and one that is full. Its sums are rounded.
fn large(seed: u64) -> SparseMatrix {
    let mut rng = fastrand::Rng::with_seed(seed);
    let rows = (0..SIZE).filter(|row| row % 1000 > 20).flat_map(|row| [row; 54]);
    let places = Vec::from_iter(
        rows.map(|row| (row, rng.usize(..SIZE))).chain((0..SIZE).map(|col| (77, col))),
    );
    SparseMatrix::from_triplets(
        (SIZE, SIZE),
        places.into_iter().map(|(i, j)| (i, j, rng.f64() - 0.5)),
    )
    .unwrap()
}

/// What `run` gives on one thread, which it must on three too.
#[track_caller]
fn on_any<R: PartialEq>(run: impl Fn(&Settings) -> Result<R, Error>) -> R {
    let [one, three] = [1, 3].map(|threads| run(&Settings::new().threads(threads)).unwrap());
    assert!(one == three);
    one
}

#[track_caller]
fn check(expression: &impl Expression<f64>) {
    let plain: CsrVec<f64> = expression.evaluate().unwrap();
    assert!(Settings::new().threads(3).evaluate(expression) == Ok(plain));
}

#[test]
fn expressions() {
    let (a, b) = (&large(1), &large(2));
    let mut order = Vec::from_iter(0..SIZE);
    fastrand::Rng::with_seed(3).shuffle(&mut order);
    let p = PermutationVec::try_from(order).unwrap();
    check(&algebra::sum(2.0, a, 3.0, b).unwrap());
    check(&algebra::hadamard(a, a).unwrap());
    check(&algebra::tril(a, 5));
    check(&algebra::permute(a, &p, &p).unwrap());
    check(&algebra::submatrix(a, 100.., &p.order()[..900], &mut [0; 2 * SIZE]).unwrap());
    check(&algebra::submatrix(a, p.order(), 5..999, &mut []).unwrap());
    let placed = [((7, 0), a.into()), ((2 * SIZE, 0), a.into()), ((2 * SIZE, SIZE), b.into())];
    check(&algebra::blocks((4 * SIZE, 2 * SIZE), &placed).unwrap());
    check(
        &algebra::kron(&a.submatrix(70..100, ..).unwrap(), &b.submatrix(30..37, ..900).unwrap())
            .unwrap(),
    );
    check(&algebra::from_diagonals((50_000, 40_000), &[(7, &[1.0]), (-20_000, &[2.0])]).unwrap());
}

#[test]
fn a_result_that_fits_the_budget_is_stored_although_its_bound_does_not() {
    let a = large(1);
    let few = algebra::filter(&a, |at| at.value > 0.45);
    let within = |bytes| Settings::new().threads(3).max_memory(bytes).evaluate::<_, u32, u32>(&few);
    assert!(within(300_000) == few.evaluate());
    assert!(matches!(within(100_000), Err(Error::Budget { .. })));
}

#[test]
fn rows_keep_their_order_when_the_first_task_ends_last() {
    let (a, has_reached_the_end) = (large(1), AtomicBool::new(false));
    let settings = Settings::new().threads(2);
    let held_up = algebra::filter(&a, |at| {
        has_reached_the_end.fetch_or(at.row == SIZE - 1 || settings.get_threads() == 1, Relaxed);
        while at.row == 21 && !has_reached_the_end.load(Relaxed) {
            std::thread::yield_now();
        }
        at.value > 0.0
    });
    assert!(settings.evaluate(&held_up) == a.clone().into_csr().retain(|at| at.value > 0.0));
}

#[test]
fn measures() {
    let a = &large(1);
    let near = |a: &[f64], b: &[f64]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-10)
    };
    let (plain, counts) = (&mut vec![0.0; SIZE], &mut vec![0; SIZE]);
    for direction in [Direction::Row, Direction::Column] {
        algebra::sums(a, direction, plain).unwrap();
        assert!(near(&on_any(|on| on.sums(a, direction)), plain));
        for norm in [Norm::One, Norm::Two, Norm::Infinity] {
            algebra::norms(a, direction, norm, plain).unwrap();
            assert!(near(&on_any(|on| on.norms(a, direction, norm)), plain));
        }
    }
    for norm in [MatrixNorm::One, MatrixNorm::Infinity, MatrixNorm::Frobenius, MatrixNorm::Max] {
        assert!(near(&[on_any(|on| on.norm(a, norm))], &[algebra::norm(a, norm, plain).unwrap()]));
    }
    algebra::col_counts(a, counts).unwrap();
    assert!(on_any(|on| on.counts(a, Direction::Column)) == *counts);
    let x = operand(30_000);
    let banded = SparseMatrix::from_diagonals((30_009, 30_000), &[(-9, &x)]).unwrap();
    assert!(on_any(|on| on.diagonal(&banded, -9)) == x);
}

#[test]
fn comparisons_see_one_entry_anywhere() {
    let a = large(1);
    let transpose: CsrVec<f64> =
        Settings::new().conversion().operation(Operation::Transpose).convert(&a).unwrap();
    assert!(*a.t().to_matrix().unwrap() == transpose);
    let whole = &(&a + a.t()).unwrap();
    let judge = |b: &SparseMatrix| {
        on_any(|on| {
            Ok([
                on.has_symmetry(b, Symmetry::Symmetric, Tolerance::EXACT)?,
                on.is_structurally_symmetric(b)?,
                on.is_close(b, whole, Tolerance::EXACT)?,
            ])
        })
    };
    assert_eq!(judge(whole), [true; 3]);
    for place in [(77, 5000), (5000, 77)] {
        assert_eq!(judge(&whole.filter(|at| (at.row, at.col) != place).unwrap()), [false; 3]);
    }
}

#[test]
fn changes_in_place() {
    let (a, x) = ((&large(1) + &SparseMatrix::identity(SIZE).unwrap()).unwrap(), operand(SIZE));
    let fixed = Vec::from_iter((0..SIZE).map(|at| (at % 7 == 0).then_some(x[at])));
    let list = Vec::from_iter((0..SIZE).filter_map(|at| Some((at, fixed[at]?))));
    let (mut plain, mut plain_b) = (a.clone(), x.clone());
    algebra::scale(&mut plain, Direction::Row, &x).unwrap();
    algebra::scale(&mut plain, Direction::Column, &x).unwrap();
    algebra::fix_unknowns(&mut plain, &mut plain_b, &fixed).unwrap();
    let (mut found, b) = on_any(|on| {
        let (mut a, mut b) = (a.clone(), x.clone());
        on.scale(&mut a, Direction::Row, &x)?;
        on.scale(&mut a, Direction::Column, &x)?;
        on.fix_unknowns(&mut a, &mut b, &list).map(|()| (a, b))
    });
    assert!(found == plain && b == plain_b);
    found.drop_zeros().unwrap();
    assert!(*found == plain.into_csr().retain(|at| at.value != 0.0).unwrap());

    let (left, mut plain) = (a.submatrix(..400, ..).unwrap(), a.submatrix(..400, ..).unwrap());
    algebra::masked_product(&left, &a, &mut plain, &mut [0.0; SIZE]).unwrap();
    assert!(
        plain
            == on_any(|on| {
                let mut c = left.clone();
                on.masked_product(&left, &a, &mut c).map(|()| c)
            })
    );
}

#[test]
fn refilling() {
    let (mut triplets, mut rng) = (CooVec::<f64>::empty((300, 300)), fastrand::Rng::with_seed(4));
    (0..100_000)
        .for_each(|_| triplets.push(rng.usize(..300), rng.usize(..300), rng.f64()).unwrap());
    let a = on_any(|on| AssemblyPlan::assemble(&triplets, Symmetry::Symmetric, on).map(|(a, _)| a));
    let map =
        AssemblyMap::new(triplets.pattern(), Symmetry::Symmetric, a.pattern(), Vec::<u32>::new());
    let mut values = vec![f64::NAN; a.nnz()];
    map.unwrap().refill(triplets.values(), &mut values).unwrap();
    assert!(values == a.values() && a.is_symmetric().unwrap());
}
