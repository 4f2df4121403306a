//! The direct solver, and iterative refinement.

use fastrand::Rng;
use sparsely_core::descriptor::{FillMode, IndexBase};
use sparsely_core::solvers::*;
use sparsely_core::{CsrPattern, Error, Real, Scalar, SparsePattern};

use sparsely_suite::reference::{Dense, assert_close, nans, real, vector, work};

/// An analysis as firmware keeps it, with room for a factor.
struct Analysed<T> {
    sizes: LdltSizes,
    triangle: FillMode,
    indices: Vec<u16>,
    storage: Vec<T>,
}

impl<T: Scalar> Analysed<T> {
    fn new(pattern: &impl SparsePattern, triangle: FillMode, order: &[i32]) -> Result<Self, Error> {
        let mut scratch = vec![7; EliminationTree::workspace(pattern.shape().0, pattern.slots())];
        let tree = EliminationTree::new(pattern, triangle, order, &mut scratch)?;
        let sizes = tree.sizes();
        let mut indices = vec![7; sizes.analysis_len()];
        tree.analyse(&mut indices)?;
        Ok(Self { sizes, triangle, indices, storage: nans(sizes.factor_len()) })
    }

    fn lower(a: &Dense<T>, order: &[i32]) -> Self {
        Self::new(a.csr().pattern(), FillMode::Lower, order).unwrap()
    }

    fn factor(
        &mut self,
        values: &[T],
        regularisation: Option<Regularisation<'_, T::Real>>,
    ) -> Result<Ldlt<'_, T, u16>, Error> {
        let analysis = LdltAnalysis::from_raw(self.sizes, self.triangle, &self.indices)?;
        analysis.factor(values, regularisation, &mut self.storage, &mut nans(self.sizes.rows))
    }
}

/// The number of entries that dense elimination in this order leaves below the diagonal.
fn fill<T: Scalar>(a: &Dense<T>, order: &[i32]) -> usize {
    let stored = |i: i32, j: i32| a.rows[i as usize][j as usize] != T::ZERO;
    let row = |&i| Vec::from_iter(order.iter().map(|&j| stored(i, j)));
    let (mut graph, mut count) = (Vec::from_iter(order.iter().map(row)), 0);
    for k in 0..order.len() {
        let below = Vec::from_iter((k + 1..order.len()).filter(|&i| graph[i][k]));
        below.iter().for_each(|&i| below.iter().for_each(|&j| graph[i][j] = true));
        count += below.len();
    }
    count
}

#[test]
fn any_order_and_either_triangle_agree_with_dense_elimination() {
    fn check<T: Scalar>() {
        for (seed, n) in (0..).zip([0, 1, 2, 5, 8, 8, 12, 12, 30]) {
            let (rng, negative) = (&mut Rng::with_seed(seed), n / 3);
            let (a, b) = (Dense::<T>::hermitian(n, negative, rng), vector(n, rng));
            let mut order = Vec::from_iter(0..n as i32);
            rng.shuffle(&mut order);
            for triangle in [FillMode::Lower, FillMode::Upper] {
                let is_read = |i, j| i == j || (i > j) == (triangle == FillMode::Lower);
                let at = |i: usize, j| if is_read(i, j) { a.rows[i][j] } else { real(f64::NAN) };
                let half = Dense::from_fn((n, n), at);
                let mut analysed = Analysed::new(half.csr().pattern(), triangle, &order).unwrap();
                assert_eq!(analysed.sizes.l_entries, fill(&a, &order));
                let (ldlt, mut x) = (analysed.factor(&half.values, None).unwrap(), b.clone());
                assert_eq!(ldlt.inertia(), Inertia { positive: n - negative, negative });
                ldlt.solve_in_place(&mut x).unwrap();
                assert_close(&x, &a.solve(&b), 50.0);
                let end =
                    ldlt.solve_refined(&half.values, &b, &mut x, &mut work(n), Stopping::new());
                assert_eq!(end.unwrap().into_result().unwrap().iterations, n.min(1));
            }
        }
    }
    for_every_type!(check);
}

#[test]
fn refinement_undoes_regularisation_at_any_scale() {
    fn solve<T: Scalar>(a_scale: f64, b_scale: f64) -> usize {
        // A KKT matrix, whose zero block is eliminated first.
        let rows = [[2.0, 0.5, 1.0], [0.5, 3.0, -1.0], [1.0, -1.0, 0.0]];
        let a = Dense::<T>::from_fn((3, 3), |i, j| real(rows[i][j] * a_scale));
        let mut analysed = Analysed::lower(&a, &[2, 0, 1]);
        assert_eq!(analysed.factor(&a.values, None).err(), Some(Error::ZeroPivot { row: 2 }));
        let signs = Regularisation::new(&[Sign::Positive, Sign::Positive, Sign::Negative]);
        let ldlt = analysed.factor(&a.values, Some(signs)).unwrap();
        assert_eq!((ldlt.inertia().negative, ldlt.replaced_pivots()), (1, 0));

        let expected = [1.0, 2.0, 3.0].map(|x| real(x * b_scale / a_scale));
        let (b, mut x) = (a.times(&expected), nans(3));
        let stopping = Stopping::new().rtol(T::Real::EPSILON * Real::from_f64(10.0));
        let outcome = ldlt.solve_refined(&a.values, &b, &mut x, &mut work(3), stopping).unwrap();
        assert_close(&x, &expected, 100.0);
        outcome.into_result().unwrap().iterations
    }
    fn check<T: Scalar>() {
        assert!((2..=4).contains(&solve::<T>(1.0, 1.0)));
    }
    for_every_type!(check);
    for scale in [1e200, 1e-200] {
        let found = [(scale, 1.0), (1.0, scale), (scale, scale)].map(|(a, b)| solve::<f64>(a, b));
        assert_eq!(found, [solve::<f64>(1.0, 1.0); 3]);
    }
}

#[test]
fn a_replaced_pivot_is_counted_and_a_worse_step_discarded() {
    let a = Dense::new([[4.0, 0.0], [0.0, -1.0]]);
    let mut analysed = Analysed::lower(&a, &[1, 0]);
    let positive = Regularisation::new(&[Sign::Positive; 2]).shift(0.0).dynamic(0.0, 0.5);
    for (regularisation, pivot) in [(positive, 2.0), (positive.scale(1.0), 0.5)] {
        let (ldlt, mut x) = (analysed.factor(&a.values, Some(regularisation)).unwrap(), [1.0; 2]);
        ldlt.solve_in_place(&mut x).unwrap();
        assert_eq!((ldlt.replaced_pivots(), ldlt.inertia().positive), (1, 2));
        assert_eq!(x, [0.25, 1.0 / pivot]);
        let end = ldlt.solve_refined(&a.values, &[0.0, 1.0], &mut x, &mut work(2), Stopping::new());
        assert_eq!(
            end.map(|end| (end.reason, end.residual, x)),
            Ok((Reason::Stagnated, 1.0, [0.0; 2]))
        );
    }
}

#[test]
fn new_values_that_are_singular_or_not_finite_are_refused() {
    let mut analysed = Analysed::lower(&Dense::new([[1.0; 2]; 2]), &[1, 0]);
    let mut error = |values: [f64; 4], signs| analysed.factor(&values, signs).err();
    assert_eq!(error([2.0, 1.0, 1.0, 2.0], None), None);
    assert_eq!(error([1.0; 4], None), Some(Error::ZeroPivot { row: 0 }));
    // Semidefinite but for rounding, which leaves a last pivot that is not quite zero.
    assert_eq!(error([1.0 + f64::EPSILON, 1.0, 1.0, 1.0], None), Some(Error::ZeroPivot { row: 0 }));
    assert_eq!(error([1e-30, 0.0, 0.0, 1.0], None), None);
    for signs in [None, Some(Regularisation::new(&[Sign::Positive; 2]))] {
        assert_eq!(error([1.0, 0.0, 0.0, f64::NAN], signs), Some(Error::NotFinite { row: 1 }));
        assert_eq!(error([1.0, 0.0, f64::INFINITY, 1.0], signs), Some(Error::NotFinite { row: 0 }));
    }
    assert_eq!(error([2.0, 1.0, 1.0, 2.0], None), None);
}

#[test]
fn the_rounding_of_many_steps_does_not_pass_for_a_pivot() {
    fn check<T: Scalar>() {
        for side in [3, 12, 20] {
            let (a, n) = (Dense::<T>::floating_grid(side), side * side);
            let mut analysed = Analysed::lower(&a, &Vec::from_iter(0..n as i32));
            let error = analysed.factor(&a.values, None).err();
            assert_eq!(error, Some(Error::ZeroPivot { row: n - 1 }), "{side} {}", T::NAME);
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn an_order_that_no_longer_suits_the_values_is_not_a_wrong_success() {
    let (a, b) = (Dense::new([[1e-20, 1.0], [1.0, 1.0]]), [1.0, 2.0]);
    let mut analysed = Analysed::lower(&a, &[0, 1]);
    let (ldlt, mut x) = (analysed.factor(&a.values, None).unwrap(), b);
    ldlt.solve_in_place(&mut x).unwrap();
    assert_eq!(x, [0.0, 1.0]);
    let mut refined = |limit| {
        let stopping = Stopping::new().max_iterations(limit);
        ldlt.solve_refined(&a.values, &b, &mut x, &mut work(2), stopping).unwrap().reason
    };
    assert_eq!([refined(1), refined(5)], [Reason::IterationLimit, Reason::Converged]);
}

#[test]
fn fill_past_the_index_type_is_an_overflow() {
    let arrow = Dense::from_fn((400, 400), |i, j| f64::from(i == j || j == 0));
    let analyse = |order: Vec<i32>| {
        let analysed = Analysed::<f64>::new(arrow.csr().pattern(), FillMode::Lower, &order);
        analysed.map(|analysed| analysed.sizes.l_entries)
    };
    assert_eq!(analyse((0..400).collect()), Err(Error::IndexOverflow));
    assert_eq!(analyse((0..400).rev().collect()), Ok(399));
}

#[test]
fn an_analysis_and_a_factor_can_be_constants() {
    const SIZES: LdltSizes = LdltSizes { rows: 2, slots: 4, a_entries: 4, l_entries: 1 };
    const INDICES: [u16; 26] =
        [1, 0, 0, 3, 4, 1, 1, 1, 3, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0];
    const FACTOR: [f32; 3] = [-1.0, 0.125, -2.0];
    const LDLT: Result<Ldlt<'_, f32, u16>, Error> =
        match LdltAnalysis::from_raw(SIZES, FillMode::Lower, &INDICES) {
            Ok(analysis) => Ldlt::from_raw(analysis, &FACTOR),
            Err(error) => Err(error),
        };

    // [4 2; 2 -1], with its last row out of order and its last diagonal in two parts.
    let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 1, 4], [0u16, 1, 0, 1]).unwrap();
    let mut analysed = Analysed::new(&pattern, FillMode::Lower, &[1, 0]).unwrap();
    analysed.factor(&[4.0, 2.0, 2.0, -3.0], None).unwrap();
    assert_eq!((analysed.sizes, &analysed.indices[..]), (SIZES, &INDICES[..]));
    assert_eq!(analysed.storage, FACTOR);
    let mut x = [8.0, 0.0];
    LDLT.unwrap().solve_in_place(&mut x).unwrap();
    assert_eq!(x, [1.0, 2.0]);
}

#[test]
fn wrong_arguments_are_errors() {
    let a = Dense::new([[2.0, 1.0], [1.0, 2.0]]);
    let pattern = *a.csr().pattern();
    let error = |order: &[i32]| Analysed::<f64>::new(&pattern, FillMode::Lower, order).err();
    for order in [[0, 0], [0, 2], [0, -1]] {
        assert_eq!(error(&order), Some(Error::NotPermutation { position: 1 }));
    }
    let wide = Dense::new([[1.0, 1.0]]);
    let refusal = Analysed::<f64>::new(wide.csr().pattern(), FillMode::Lower, &[0]).err();
    assert_eq!(refusal, Some(Error::NotSquare));

    let Analysed { sizes, triangle, indices, .. } = Analysed::lower(&a, &[0, 1]);
    let analysis = LdltAnalysis::from_raw(sizes, triangle, &indices).unwrap();
    let factor = |values: &[f64], signs, storage, work| {
        analysis.factor(values, signs, &mut nans(storage), &mut nans(work)).err()
    };
    let mut scratch = [0; EliminationTree::workspace(2, 4)];
    let wrong_lengths = [
        error(&[0]),
        EliminationTree::new(&pattern, triangle, &[0, 1], &mut scratch[1..]).err(),
        EliminationTree::new(&pattern, triangle, &[0, 1], &mut scratch)
            .and_then(|tree| tree.analyse(&mut [0u16; 19]).map(drop))
            .err(),
        LdltAnalysis::from_raw(sizes, triangle, &indices[1..]).err(),
        factor(&a.values[1..], None, 3, 2),
        factor(&a.values, Some(Regularisation::new(&[Sign::Positive])), 3, 2),
        factor(&a.values, None, 2, 2),
        factor(&a.values, None, 3, 1),
        Ldlt::from_raw(analysis, &[1.0; 4]).err(),
        Ldlt::from_raw(analysis, &[1.0; 3]).unwrap().solve_in_place(&mut [0.0]).err(),
    ];
    assert!(
        wrong_lengths.iter().all(|e| matches!(e, Some(Error::Length { .. }))),
        "{wrong_lengths:?}"
    );
}
