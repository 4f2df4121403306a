//! Jacobi, IC(0) and ILU(0).

use fastrand::Rng;
use sparsely_core::descriptor::IndexBase;
use sparsely_core::solvers::*;
use sparsely_core::{Csr, CsrPattern, Error, Scalar};

use sparsely_suite::reference::{Dense, assert_close, nans, vector, work};

/// The dense matrix with these values in the slots of `a`.
fn unpack<T: Scalar>(a: &Dense<T>, values: &[T]) -> Vec<Vec<T>> {
    let mut rows = a.rows.clone();
    let matrix = Csr::new(*a.csr().pattern(), values).unwrap();
    matrix.entries().for_each(|entry| rows[entry.row][entry.col] = entry.value);
    rows
}

/// `product` equals `a` at each stored position, and `preconditioner` is its inverse.
fn assert_factors<T: Scalar>(
    a: &Dense<T>,
    product: &Dense<T>,
    mut preconditioner: impl Preconditioner<Slices<T>>,
) {
    let stored = Vec::from_iter(a.csr().entries().map(|entry| product.rows[entry.row][entry.col]));
    assert_close(&stored, &a.values, 10.0);
    let n = a.shape().0;
    let (space, r, mut z) = (&mut Slices::new(), vector(n, &mut Rng::with_seed(0)), nans(n));
    preconditioner.precondition(space, &r, &mut z).unwrap();
    assert_close(&z, &product.solve(&r), 100.0);
    assert!(preconditioner.precondition(space, &r, &mut nans(n + 1)).is_err());
    assert!(preconditioner.precondition(space, &nans(n + 1), &mut z).is_err());
}

#[test]
fn the_factors_equal_the_matrix_on_its_pattern() {
    fn check<T: Scalar>() {
        for n in [0, 1, 6, 25] {
            let rng = &mut Rng::with_seed(n as u64);
            let a = Dense::<T>::general((n, n), rng);
            let mut storage = nans(Ilu0::workspace(a.csr().pattern()));
            let ilu = Ilu0::new(a.csr(), &mut storage[..]).unwrap();
            let lu = unpack(&a, ilu.factors());
            let unit = |i, j| if i == j { T::ONE } else { T::ZERO };
            let l = Dense::from_fn((n, n), |i, j| if i > j { lu[i][j] } else { unit(i, j) });
            let u = Dense::from_fn((n, n), |i, j| if i > j { T::ZERO } else { lu[i][j] });
            assert_factors(&a, &l.product(&u), ilu);

            let diagonal = Dense::from_fn((n, n), |i, j| unit(i, j) * a.rows[i][j]);
            assert_factors(&diagonal, &diagonal, Jacobi::new(&a.csr(), &mut storage[..]).unwrap());

            let a = Dense::<T>::hermitian(n, 0, rng);
            let mut storage = nans(Ic0::workspace(a.csr().pattern()));
            let ic = Ic0::new(a.csr(), &mut storage[..]).unwrap();
            let l = unpack(&a, ic.factor());
            let l = Dense::from_fn((n, n), |i, j| l[i][j]);
            assert_eq!(ic.retries(), 0);
            assert_factors(&a, &l.product(&l.adjoint()), ic);
        }
    }
    for_every_type!(check);
}

#[test]
fn they_save_iterations_at_any_scale_and_serve_a_new_matrix() {
    let rng = &mut Rng::with_seed(1);
    let (old, b) = (Dense::<f64>::hermitian(40, 0, rng), vector(40, rng));
    let new = Dense::from_fn((40, 40), |i, j| old.rows[i][j] * if i == j { 1.01 } else { 1.0 });
    let iterations = |scale: f64| {
        let (old, new, mut storage) = (old.scaled(scale), new.scaled(scale), nans(1600));
        let run = |m: &mut dyn Preconditioner<Slices<f64>>| {
            let (x, work) = (&mut [0.0; 40], &mut work(40));
            let outcome = cg(&mut Slices::new(), &new.csr(), m, &b, x, work, Stopping::new());
            outcome.unwrap().into_result().unwrap().iterations
        };
        [
            run(&mut Identity),
            run(&mut Jacobi::new(&old.csr(), &mut storage[..]).unwrap()),
            run(&mut Ic0::new(old.csr(), &mut storage[..]).unwrap()),
            run(&mut Ilu0::new(old.csr(), &mut storage[..]).unwrap()),
        ]
    };
    let expected @ [none, jacobi, ic, ilu] = iterations(1.0);
    assert!(none > jacobi && jacobi > ic && ic == ilu, "{expected:?}");
    assert_eq!([iterations(1e200), iterations(1e-200)], [expected; 2]);
}

/// Kershaw's matrix is positive definite, but its last incomplete pivot is negative.
#[test]
fn ic0_shifts_until_the_factor_exists() {
    let kershaw = Dense::new([
        [3.0, -2.0, 0.0, 2.0],
        [-2.0, 3.0, -2.0, 0.0],
        [0.0, -2.0, 3.0, -2.0],
        [2.0, 0.0, -2.0, 3.0],
    ]);
    for scale in [1.0, 1e200, 1e-200] {
        let a = kershaw.scaled(scale);
        assert_eq!(Ic0::unshifted(a.csr(), [0.0; 12]).err(), Some(Error::NotPositive { row: 3 }));
        let ic = Ic0::new(a.csr(), [0.0; 12]).unwrap();
        assert_eq!((ic.retries(), ic.shift()), (9, 0.256));
        assert_close(&[ic.factor()[0]], &[(3.0 * 1.256 * scale).sqrt()], 4.0);
    }
    for hopeless in [[[1.0, 0.0], [0.0, -1.0]], [[1.0, 1e6], [1e6, 1.0]]] {
        let error = Ic0::new(Dense::new(hopeless).csr(), &mut [0.0; 4][..]).err();
        assert_eq!(error, Some(Error::NotPositive { row: 1 }));
    }
}

#[test]
fn ilu0_boosts_a_small_pivot_of_either_sign() {
    for small in [0.0, 0.25, -0.25] {
        let a = Dense::new([[1.0, 1.0, 0.0], [1.0, 1.0 + small, 1.0], [0.0, 1.0, 4.0]]);
        let ilu = Ilu0::boosted(a.csr(), Boost::new(0.25, 0.5), [0.0; 7]).unwrap();
        assert_eq!((ilu.boosts(), ilu.factors()), (1, &[1.0, 1.0, 1.0, 0.5, 1.0, 2.0, 2.0][..]));
        assert_eq!([0.4, 0.5, 1.0].map(|t| ilu.small_pivot(t)), [None, Some(1), Some(0)]);
    }
    let ic = Ic0::new(Dense::new([[4.0, 0.0], [0.0, 0.25]]).csr(), [0.0; 2])
        .map(|ic| [0.4, 0.5].map(|tolerance| ic.small_pivot(tolerance)));
    assert_eq!(ic, Ok([None, Some(1)]));
}

#[test]
fn each_refusal_names_its_row() {
    let errors = |cols: &[u16], values: &[f64], room: usize| {
        let offsets = [0, 2, cols.len() as u16];
        let a = Csr::new(CsrPattern::new((2, 2), IndexBase::Zero, offsets, cols).unwrap(), values);
        let (a, storage) = (a.unwrap(), &mut nans(room)[..]);
        [
            Jacobi::new(&a, &mut *storage).err(),
            Ilu0::new(a, &mut *storage).err(),
            Ic0::unshifted(a, storage).err(),
        ]
    };
    let (full, zero) = (&[0, 1, 0, 1], Some(Error::ZeroPivot { row: 1 }));
    assert_eq!(errors(full, &[1.0; 4], 4), [None, zero, Some(Error::NotPositive { row: 1 })]);
    assert_eq!(errors(&[0, 1, 0], &[1.0; 3], 4), [zero; 3]);
    let spoilt = errors(full, &[1.0, 0.5, 0.5, f64::NAN], 4);
    assert_eq!(spoilt, [Some(Error::NotFinite { row: 1 }); 3]);
    let unsorted = Some(Error::Unsorted { row: 1 });
    assert_eq!(errors(&[0, 1, 1, 0], &[1.0; 4], 4), [None, unsorted, unsorted]);
    assert_eq!(errors(&[0, 1, 1, 1], &[1.0, 1.0, 1.0, -1.0], 4), [zero, unsorted, unsorted]);
    assert_eq!(
        errors(full, &[1.0; 4], 1),
        [2, 4, 4].map(|needed| Some(Error::Capacity { needed }))
    );

    let wide = Dense::new([[1.0, 1.0]]);
    assert_eq!(Jacobi::new(&wide.csr(), [0.0]).err(), Some(Error::NotSquare));
    assert_eq!(Ilu0::new(wide.csr(), [0.0; 2]).err(), Some(Error::NotSquare));
}
