//! Small random matrices against the model.

use fastrand::Rng;
use sparsely_std::algebra::{self, Expression, MatrixNorm, Norm, Selection, Tolerance};
use sparsely_std::descriptor::Direction;
use sparsely_std::{CooVec, CsrVec, Error, PermutationVec, Settings, SparseMatrix, Symmetry};

use super::model::{Model, Number, for_seeds, number, numbers};

/// Checks an expression of sorted operands as `core` stores it, and as `Settings` does.
#[track_caller]
fn check(expression: &impl Expression<Number>, expected: &Model) {
    let plain: CsrVec<Number, u16> = expression.evaluate().unwrap();
    assert_eq!(&Model::of_sorted(&plain), expected);
    assert_eq!((expression.shape(), expression.nnz()), (plain.shape(), plain.nnz()));
    assert_eq!(Settings::new().evaluate(expression), Ok(plain));
}

#[track_caller]
fn holds(result: Result<SparseMatrix<Number, i32>, Error>, expected: &Model) {
    assert_eq!(&Model::of(&result.unwrap()), expected);
}

#[test]
fn sums_and_products_by_element() {
    for_seeds(|rng| {
        let (a, alpha, beta) = (Model::any(rng), number(rng), number(rng));
        let b = match rng.bool() {
            true => Model::random(rng, a.shape),
            false => Model::new(a.shape, |i, j| a.get(i, j).map(|_| number(rng))),
        };
        let sum = |alpha: Number, beta: Number| {
            Model::new(a.shape, |i, j| {
                a.get(i, j).or(b.get(i, j)).map(|_| alpha * a.at(i, j) + beta * b.at(i, j))
            })
        };
        let product = Model::new(a.shape, |i, j| Some(a.get(i, j)? * b.get(i, j)?));
        let multiple = Model::new(a.shape, |i, j| Some(a.get(i, j)? * alpha));
        let (x, y) = (&a.sorted(rng), &b.sorted(rng));
        check(&algebra::sum(alpha, x, beta, y).unwrap(), &sum(alpha, beta));
        check(&algebra::hadamard(x, y).unwrap(), &product);
        check(&algebra::map(x, |value| value * alpha), &multiple);

        let (x, y) = (&a.stored(rng), &b.stored(rng));
        holds(x + y, &sum(Number::ONE, Number::ONE));
        holds(x - b.t().stored(rng).t(), &sum(Number::ONE, -Number::ONE));
        holds(x.hadamard(y), &product);
        holds(x * alpha, &multiple);
        holds(x.t() * alpha, &multiple.t());
    });
}

#[test]
fn filters_and_diagonals() {
    for_seeds(|rng| {
        let (a, offset) = (Model::any(rng), rng.isize(-8..=8));
        let kept = |keep: &dyn Fn(isize, Number) -> bool| {
            Model::new(a.shape, |i, j| {
                a.get(i, j).filter(|&value| keep(j as isize - i as isize, value))
            })
        };
        let (x, nonzero) = (&a.sorted(rng), kept(&|_, value| value != Number::ZERO));
        check(&algebra::tril(x, offset), &kept(&|at, _| at <= offset));
        check(&algebra::triu(x, offset), &kept(&|at, _| at >= offset));
        check(&algebra::filter(x, |at| at.value != Number::ZERO), &nonzero);
        let retained = x.clone().into_csr().retain(|at| at.col as isize - at.row as isize > offset);
        assert_eq!(Model::of_sorted(&retained.unwrap()), kept(&|at, _| at > offset));
        let coo: CooVec<Number, i32> = Settings::new().conversion().convert(x).unwrap();
        let retained = coo.retain(|at| at.col > at.row).unwrap();
        assert_eq!(Model::new(a.shape, |i, j| retained.get(i, j)), kept(&|at, _| at > 0));

        let (mut sorted, mut x) = (x.clone(), a.stored(rng));
        let cells = (0..a.shape.0).filter_map(|i| Some((i, i.checked_add_signed(offset)?)));
        let diagonal = Vec::from_iter(cells.filter(|at| at.1 < a.shape.1).map(|(i, j)| a.at(i, j)));
        let mut plain = numbers(rng, diagonal.len());
        algebra::diagonal(&x, offset, &mut plain).unwrap();
        assert_eq!([&plain, &x.diagonal_at(offset).unwrap()], [&diagonal; 2]);
        holds(x.tril(offset), &kept(&|at, _| at <= offset));
        holds(x.drop_small(2.0).map(|()| x), &kept(&|_, value| value.norm_sqr() > 4.0));
        holds(sorted.drop_zeros().map(|()| sorted), &nonzero);

        let one = [number(rng)];
        let diagonals = [(offset, &diagonal[..]), (offset + rng.choice([-3, 2]).unwrap(), &one)];
        let banded = Model::new(a.shape, |i, j| match j as isize - i as isize {
            at if at == offset => Some(a.at(i, j)),
            at => (at == diagonals[1].0).then_some(one[0]),
        });
        check(&algebra::from_diagonals(a.shape, &diagonals).unwrap(), &banded);
    });
}

/// Some of `len` rows or columns, and whether they are to be named as a range.
fn choose(rng: &mut Rng, len: usize) -> (Vec<usize>, bool) {
    let mut list = Vec::from_iter((0..rng.usize(..=2 * len)).map(|_| rng.usize(..len)));
    match rng.usize(..5) {
        0 => return (Vec::from_iter(0..len), true),
        1 => return (Vec::from_iter(rng.usize(..=len)..rng.usize(..=len)), true),
        2 => list.sort_unstable(),
        3 => list = shuffled(rng, len)[..len / 2].to_vec(),
        _ => {}
    }
    (list, false)
}

fn selection((list, is_range): &(Vec<usize>, bool)) -> Selection<'_> {
    let start = list.first().copied().unwrap_or(0);
    if *is_range { (start..start + list.len()).into() } else { list.into() }
}

fn shuffled(rng: &mut Rng, len: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..len);
    rng.shuffle(&mut order);
    order
}

#[test]
fn submatrices_and_permutations() {
    for_seeds(|rng| {
        let a = Model::any(rng);
        let part = |rows: &[usize], cols: &[usize]| {
            Model::new((rows.len(), cols.len()), |i, j| a.get(rows[i], cols[j]))
        };
        let (x, rows, cols) = (&a.sorted(rng), choose(rng, a.shape.0), choose(rng, a.shape.1));
        let (expected, [rows, cols]) = (part(&rows.0, &cols.0), [&rows, &cols].map(selection));
        let workspace = &mut vec![7; algebra::submatrix_workspace(a.shape.1, cols)];
        check(&algebra::submatrix(x, rows, cols, workspace).unwrap(), &expected);
        holds(a.stored(rng).submatrix(rows, cols), &expected);

        let [p, q] =
            [a.shape.0, a.shape.1].map(|len| PermutationVec::try_from(shuffled(rng, len)).unwrap());
        check(&algebra::permute(x, &p, &q).unwrap(), &part(p.order(), q.order()));
        holds(a.stored(rng).permute(&p, &q), &part(p.order(), q.order()));
    });
}

#[test]
fn blocks_and_kronecker_products() {
    for_seeds(|rng| {
        let [heights, widths] = [(); 2].map(|()| [(); 3].map(|()| rng.usize(..4)));
        // For each row or column of the whole, its block and its place in that.
        let [rows, cols] = [heights, widths].map(|sizes| {
            Vec::from_iter((0..3).flat_map(|block| (0..sizes[block]).map(move |at| (block, at))))
        });
        let grid = [0, 1, 2].map(|i| {
            [0, 1, 2].map(|j| {
                (i == j || rng.bool()).then(|| Model::random(rng, (heights[i], widths[j])))
            })
        });
        let whole = |keep: fn(usize, usize) -> bool| {
            Model::new((rows.len(), cols.len()), |i, j| {
                grid[rows[i].0][cols[j].0]
                    .as_ref()
                    .filter(|_| keep(rows[i].0, cols[j].0))?
                    .get(rows[i].1, cols[j].1)
            })
        };
        let stored = grid
            .each_ref()
            .map(|row| row.each_ref().map(|at| at.as_ref().map(|at| at.sorted(rng))));
        let stored = stored.each_ref().map(|row| row.each_ref().map(Option::as_ref));
        holds(SparseMatrix::from_blocks(&stored), &whole(|_, _| true));
        holds(
            SparseMatrix::block_diagonal(&[0, 1, 2].map(|at| stored[at][at].unwrap())),
            &whole(|i, j| i == j),
        );
        // Without the middle row of blocks, there is a gap.
        let cells = [0, 2].into_iter().flat_map(|i| (0..3).map(move |j| (i, j)));
        let corner = |i: usize, j: usize| (heights[..i].iter().sum(), widths[..j].iter().sum());
        let placed =
            Vec::from_iter(cells.filter_map(|(i, j)| Some((corner(i, j), stored[i][j]?.into()))));
        check(&algebra::blocks((rows.len(), cols.len()), &placed).unwrap(), &whole(|i, _| i != 1));

        let (a, b) = (Model::any(rng), grid[0][0].as_ref().unwrap());
        let (x, (height, width)) = (&a.stored(rng), a.shape);
        let twice = Model::new((2 * height, width), |i, j| a.get(i % height, j));
        holds(SparseMatrix::vstack(&[x, x]), &twice);
        holds(SparseMatrix::hstack(&[&a.t().stored(rng), &x.t().to_matrix().unwrap()]), &twice.t());
        let (m, n) = b.shape;
        let kron = Model::new((height * m, width * n), |i, j| {
            Some(a.get(i / m, j / n)? * b.get(i % m, j % n)?)
        });
        check(&algebra::kron(&a.sorted(rng), &b.sorted(rng)).unwrap(), &kron);
        holds(x.kron(&b.stored(rng)), &kron);
    });
}

#[test]
fn sums_counts_norms_and_scaling() {
    let length = |values: &[Number], norm| {
        let sizes = values.iter().map(|value| value.norm_sqr().sqrt());
        match norm {
            Norm::One => sizes.sum(),
            Norm::Two => sizes.map(|size| size * size).sum::<f64>().sqrt(),
            _ => sizes.fold(0.0, f64::max),
        }
    };
    let near = |a: f64, b: f64| assert!((a - b).abs() <= 1e-13 * b, "{a} is not {b}");
    for_seeds(|rng| {
        let a = Model::any(rng);
        let (sorted, mut x) = (a.sorted(rng), a.stored(rng));
        let [rows, cols] = [&a, &a.t()].map(|a| Vec::from_iter(a.rows()));
        for (lanes, sums, counts, norms) in [
            (&rows, x.row_sums(), sorted.row_counts(), SparseMatrix::row_norms as fn(_, _) -> _),
            (&cols, x.col_sums(), sorted.col_counts(), SparseMatrix::col_norms),
        ] {
            assert_eq!(sums, Ok(lanes.iter().map(|lane| lane.iter().sum()).collect()));
            assert_eq!(counts, Ok(lanes.iter().map(|lane| lane.len() as i32).collect()));
            for norm in [Norm::One, Norm::Two, Norm::Infinity] {
                let found: Vec<f64> = norms(&x, norm).unwrap();
                assert_eq!(found.len(), lanes.len());
                found.iter().zip(lanes).for_each(|(&found, lane)| near(found, length(lane, norm)));
            }
        }
        let largest_sum =
            |lanes: &[Vec<_>]| lanes.iter().map(|lane| length(lane, Norm::One)).fold(0.0, f64::max);
        for (norm, expected) in [
            (MatrixNorm::One, largest_sum(&cols)),
            (MatrixNorm::Infinity, largest_sum(&rows)),
            (MatrixNorm::Frobenius, length(&rows.concat(), Norm::Two)),
            (MatrixNorm::Max, length(&rows.concat(), Norm::Infinity)),
        ] {
            near(x.norm(norm).unwrap(), expected);
            near(algebra::norm(&sorted, norm, &mut [f64::NAN; 40]).unwrap(), expected);
        }

        let (d, e, mut plain) = (numbers(rng, a.shape.0), numbers(rng, a.shape.1), x.clone());
        algebra::scale(&mut plain, Direction::Row, &d).unwrap();
        algebra::scale(&mut plain, Direction::Column, &e).unwrap();
        x.scale_rows(&d).and(x.scale_cols(&e)).unwrap();
        assert_eq!(x, plain);
        holds(Ok(x), &Model::new(a.shape, |i, j| Some(d[i] * a.get(i, j)? * e[j])));
    });
}

#[test]
fn comparisons_and_symmetry() {
    let symmetries = [Symmetry::Symmetric, Symmetry::SkewSymmetric, Symmetry::Hermitian];
    for_seeds(|rng| {
        let (n, made) = (Model::size(rng), rng.choice(symmetries).unwrap());
        let half = Model::random(rng, (n, n));
        let whole = Model::new((n, n), |i, j| {
            half.get(i, j)
                .or(half.get(j, i))
                .and(made.mirror(half.at(j, i)).map(|image| half.at(i, j) + image))
        });
        // One element may be dropped, stored or changed.
        let (spot, other) = ((rng.usize(..=n), rng.usize(..=n)), rng.bool().then(|| number(rng)));
        let a = Model::new((n, n), |i, j| if (i, j) == spot { other } else { whole.get(i, j) });
        let all = |test: &dyn Fn(usize, usize) -> bool| (0..n * n).all(|at| test(at / n, at % n));

        let (x, sorted, limit) = (a.stored(rng), &a.sorted(rng), rng.choice([0.0, 1.5]).unwrap());
        let (close, tolerance) = (
            |a: Number, b: Number| (a - b).norm_sqr() <= limit * limit,
            Tolerance::new(0.0, limit),
        );
        for symmetry in symmetries {
            let expected = Ok(all(&|i, j| close(symmetry.mirror(a.at(i, j)).unwrap(), a.at(j, i))));
            assert_eq!(
                [
                    x.has_symmetry(symmetry, tolerance),
                    algebra::has_symmetry(sorted, symmetry, tolerance)
                ],
                [expected; 2]
            );
        }
        let expected = Ok(all(&|i, j| a.get(i, j).is_some() == a.get(j, i).is_some()));
        assert_eq!(
            [x.is_structurally_symmetric(), algebra::is_structurally_symmetric(sorted)],
            [expected; 2]
        );
        let expected = Ok(all(&|i, j| close(a.at(i, j), whole.at(i, j))));
        assert_eq!(
            [
                x.is_close(&whole.stored(rng), tolerance),
                algebra::is_close(sorted, &whole.sorted(rng), tolerance)
            ],
            [expected; 2]
        );
    });
}

#[test]
fn masked_products() {
    for_seeds(|rng| {
        let (a, width) = (Model::any(rng), rng.choice([0, 3, 40]).unwrap());
        let (b, mask) =
            (Model::random(rng, (a.shape.1, width)), Model::random(rng, (a.shape.0, width)));
        let product = |i, j| (0..a.shape.1).map(|k| a.at(i, k) * b.at(k, j)).sum();
        let expected = Model::new(mask.shape, |i, j| mask.get(i, j).map(|_| product(i, j)));
        holds(a.stored(rng).masked_product(&b.stored(rng), &mask.stored(rng)), &expected);
        let mut c = mask.sorted(rng);
        algebra::masked_product(&a.stored(rng), &b.sorted(rng), &mut c, &mut [f64::NAN.into(); 40])
            .unwrap();
        holds(Ok(c), &expected);
    });
}

#[test]
fn components_are_those_of_a_search() {
    for_seeds(|rng| {
        let n = Model::size(rng);
        let a = Model::new((n, n), |_, _| (rng.usize(..3 * n) < 2).then(|| number(rng)));
        let (mut labels, mut count) = (vec![-1; n], 0);
        while let Some(first) = labels.iter().position(|&label| label < 0) {
            let mut open = vec![first];
            while let Some(i) = open.pop() {
                labels[i] = count as i32;
                open.extend(
                    (0..n).filter(|&j| labels[j] < 0 && a.get(i, j).or(a.get(j, i)).is_some()),
                );
            }
            count += 1;
        }
        assert_eq!(a.stored(rng).connected_components(), Ok((count, labels)));
    });
}
