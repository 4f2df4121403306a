//! Finite elements: assembly, new values, Dirichlet conditions, and saving the result.

use sparsely_std::descriptor::IndexBase;
use sparsely_std::{
    Assembly, AssemblyMap, AssemblyPlan, CooPattern, CooVec, CsrVec, Error, Matrix,
};
use sparsely_std::{
    FileErrorKind, Settings, SparseMatrix, Symmetry, WriteOptions, algebra, load_from,
};

use super::model::{Model, Number, for_seeds, number, numbers};

#[test]
fn triplets_add_up_on_whichever_side_they_land() {
    for_seeds(|rng| {
        let symmetry =
            rng.choice([Symmetry::General, Symmetry::Symmetric, Symmetry::Hermitian]).unwrap();
        let (n, base) = (1 + Model::size(rng), *rng.choice(IndexBase::ALL).unwrap());
        let places =
            Vec::from_iter((0..rng.usize(..5 * n)).map(|_| (rng.usize(..n), rng.usize(..n))));
        let summed = |values: &[Number]| {
            Model::new((n, n), |i, j| {
                let term = |(&at, &value)| match at {
                    _ if at == (i, j) => Some(value),
                    _ => symmetry.mirror(value).filter(|_| at == (j, i)),
                };
                places.iter().zip(values).filter_map(term).reduce(|a, b| a + b)
            })
        };
        let stored = |index: usize| index as u32 + base as u32;
        let (rows, cols): (Vec<_>, Vec<_>) =
            places.iter().map(|&(i, j)| (stored(i), stored(j))).unzip();
        let triplets = Matrix::new(
            CooPattern::new((n, n), base, rows, cols).unwrap(),
            numbers(rng, places.len()),
        )
        .unwrap();

        let mut plain: CsrVec<Number> =
            Assembly::new().symmetry(symmetry).sum_both_sides(true).assemble(&triplets).unwrap();
        let (mut a, plan) = AssemblyPlan::assemble(&triplets, symmetry, &Settings::new()).unwrap();
        assert_eq!((Model::of_sorted(&a), &*a), (summed(triplets.values()), &plain));

        let values = numbers(rng, places.len());
        let map =
            AssemblyMap::new(triplets.pattern(), symmetry, plain.pattern(), Vec::<u16>::new())
                .unwrap();
        map.refill(&values, plain.values_mut()).unwrap();
        plan.refill(&values, a.values_mut()).unwrap();
        assert_eq!((Model::of(&a), &*a), (summed(&values), &plain));
    });
}

#[test]
fn a_map_refuses_what_it_was_not_made_for() {
    let mut triplets = CooVec::<f64>::empty((2, 2));
    triplets.push(1, 0, 1.0).unwrap();
    let assemble =
        |triplets, symmetry| AssemblyPlan::assemble(triplets, symmetry, &Settings::new());
    let (mut a, plan) = assemble(&triplets, Symmetry::General).unwrap();
    assert!(matches!(plan.refill(&[1.0, 2.0], a.values_mut()), Err(Error::Length { .. })));
    assert!(matches!(plan.refill(&[1.0], &mut []), Err(Error::Length { .. })));
    let lacks_image =
        AssemblyMap::new(triplets.pattern(), Symmetry::Symmetric, a.pattern(), [0u16; 2]);
    assert!(matches!(lacks_image, Err(Error::BadIndex { position: 0, .. })));
    assert!(matches!(assemble(&triplets, Symmetry::SkewSymmetric), Err(Error::Unsupported { .. })));
    assert_eq!(assemble(&CooVec::empty((1, 2)), Symmetry::Symmetric).err(), Some(Error::NotSquare));
}

#[test]
fn fixing_unknowns_keeps_the_solution_and_the_symmetry() {
    for_seeds(|rng| {
        let n = Model::size(rng);
        let half = Model::random(rng, (n, n));
        let a = Model::new((n, n), |i, j| {
            half.get(i.max(j), i.min(j)).or((i == j).then(|| number(rng)))
        });
        let (x, mut k) = (numbers(rng, n), a.stored(rng));
        let (mut b, fixed) =
            ((&k * &x).unwrap(), Vec::from_iter(x.iter().map(|&x| rng.bool().then_some(x))));

        let (mut plain, mut plain_b) = (k.clone(), b.clone());
        algebra::fix_unknowns(&mut plain, &mut plain_b, &fixed).unwrap();
        let list = Vec::from_iter((0..n).chain(0..n / 2).filter_map(|at| Some((at, fixed[at]?))));
        k.fix_unknowns(&mut b, &list).unwrap();
        assert_eq!((&k, &b), (&plain, &plain_b));

        let expected = Model::new((n, n), |i, j| {
            a.get(i, j).map(|value| match fixed[i].or(fixed[j]) {
                Some(_) if i != j => Number::ZERO,
                Some(_) if value == Number::ZERO => Number::ONE,
                _ => value,
            })
        });
        assert_eq!((Model::of(&k), (&k * &x).unwrap()), (expected, b));
    });
}

#[test]
fn a_refused_condition_changes_nothing() {
    let before =
        SparseMatrix::from_triplets((2, 2), [(0, 0, 2.0), (0, 1, 1.0), (1, 0, 1.0)]).unwrap();
    let (mut a, mut b) = (before.clone(), [1.0, 2.0]);
    assert_eq!(
        a.fix_unknowns(&mut b, &[(0, 5.0), (1, 5.0)]),
        Err(Error::MissingDiagonal { row: 1 })
    );
    assert_eq!(a.fix_unknowns(&mut b, &[(0, 5.0), (0, 6.0)]), Err(Error::FixedTwice { row: 0 }));
    assert!(matches!(
        a.fix_unknowns(&mut b, &[(0, 5.0), (2, 5.0)]),
        Err(Error::BadIndex { position: 1, .. })
    ));
    assert!(matches!(a.fix_unknowns(&mut b[..1], &[]), Err(Error::Length { .. })));
    assert_eq!((a, b), (before, [1.0, 2.0]));
}

#[test]
fn a_whole_matrix_is_saved_as_one_triangle_only_if_it_has_the_symmetry() {
    for_seeds(|rng| {
        let symmetry = rng
            .choice([Symmetry::Symmetric, Symmetry::SkewSymmetric, Symmetry::Hermitian])
            .unwrap();
        let n = 2 + Model::size(rng);
        let half = Model::random(rng, (n, n));
        let lower = |i, j| if (i, j) == (1, 0) { Some(Number::ONE) } else { half.get(i, j) };
        let whole = Model::new((n, n), |i, j| match i.cmp(&j) {
            std::cmp::Ordering::Less => symmetry.mirror(lower(j, i)?),
            _ => lower(i, j).filter(|&value| {
                i > j || (value != Number::ZERO && symmetry.allows_on_diagonal(value))
            }),
        });
        let save = |a: &SparseMatrix<Number, i32>| {
            let mut text = Vec::new();
            WriteOptions::new()
                .symmetry(symmetry)
                .save_to(&mut text, a, &Settings::new())
                .map(|()| text)
        };
        let loaded: CsrVec<Number> = load_from(&save(&whole.stored(rng)).unwrap()[..]).unwrap();
        assert_eq!(Model::of(&loaded), whole);

        let spot = (rng.usize(..n - 1), n - 1);
        let spoilt = Model::new((n, n), |i, j| {
            if (i, j) == spot { Some(whole.at(i, j) + 9.0) } else { whole.get(i, j) }
        });
        let error = save(&spoilt.stored(rng)).unwrap_err();
        assert!(matches!(error.kind(), FileErrorKind::Matrix(Error::BothSides { .. })), "{error}");
    });
}
