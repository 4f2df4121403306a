//! Conjugate gradients, on systems whose solutions are known.

use sparsely_core::solvers::{Outcome, Reason, norm};
use sparsely_core::{Scalar, SparseFormat, SparseRef};

use crate::model::{NAN, size};
use crate::{Draw, Kind, Model, Number, Sample, Stored, narrow, widen};

/// What is tested: [`cg`](sparsely_core::solvers::cg) for `A`, `b` and `x`, with its default
/// stopping rule and no preconditioner.
pub type Cg<'f, T> = &'f dyn Fn(SparseRef<'_, T>, &[T], &mut [T]) -> Outcome<<T as Scalar>::Real>;

/// Solves a system of each kind, at several scales of `A` and of `b`.
pub fn check<T: Scalar>(cg: Cg<'_, T>) {
    let draw = &mut Draw::new::<T, (), ()>(1);
    let single = size_of::<T::Real>() == size_of::<f32>();
    // Powers of two near 1e18 and 1e200, so that scaling is exact.
    let (rtol, far) = if single { (1e-4, 2f64.powi(60)) } else { (1e-8, 2f64.powi(664)) };
    for &kind in [Kind::EmptyShape].iter().chain(Kind::SMALL) {
        let (sample, format) = (positive_definite(kind, draw), draw.pick(SparseFormat::ALL));
        let column = (sample.shape.0, 1);
        let (model, solution) = (sample.model(), Model::random(column, draw));
        let times_a = |x: &Model| model.product(1.0.into(), x, 0.0.into(), &solution).vector();
        let (b, stored) =
            (widen(&narrow::<T>(&times_a(&solution))), Stored::new(&sample, format, draw));
        let solve = |a_scale: f64, b_scale: f64| {
            let (mut a, mut x) = (stored.arrays(), vec![T::ZERO; b.len()]);
            a.values = narrow(&scaled(&stored.values, a_scale));
            let outcome = cg(a.matrix(), &narrow(&scaled(&b, b_scale)), &mut x);
            (outcome, scaled(&widen(&x), a_scale / b_scale))
        };

        let (outcome, x) = solve(1.0, 1.0);
        assert_eq!(outcome.reason, Reason::Converged, "{kind:?} {format}");
        let mut found = Model::zeros(column);
        x.iter().enumerate().for_each(|(row, &x)| found.add(row, 0, x));
        let residual = Vec::from_iter(b.iter().zip(times_a(&found)).map(|(b, ax)| b - ax));
        let (residual, reported) = (norm(&residual), widen(&[outcome.residual])[0].re);
        assert!(residual <= 1.01 * rtol * norm(&b), "{kind:?} has the residual {residual}");
        assert!((residual - reported).abs() <= 0.01 * rtol * norm(&b), "{residual} {reported}");

        for (a_scale, b_scale) in [(far, 1.0), (1.0 / far, 1.0), (1.0, far), (1.0 / far, 1.0 / far)]
        {
            let (again, same_x) = solve(a_scale, b_scale);
            assert_eq!((again.reason, again.iterations), (outcome.reason, outcome.iterations));
            assert_eq!(same_x, x, "{kind:?} scaled by {a_scale:e} and {b_scale:e}");
        }
        if !b.is_empty() {
            assert_eq!(solve(-1.0, 1.0).0.reason, Reason::IndefiniteMatrix);
            assert_eq!(solve(1.0, NAN.re).0.reason, Reason::NotFinite);
        }
    }
}

fn scaled(numbers: &[Number], factor: f64) -> Vec<Number> {
    numbers.iter().map(|number| number * factor).collect()
}

/// A Hermitian sample whose positive diagonal outweighs the rest of each row.
fn positive_definite(kind: Kind, draw: &mut Draw) -> Sample {
    let Sample { shape, entries: drawn } = Sample::new(kind, true, draw);
    let (mut entries, mut diagonal) = (Vec::new(), vec![1.0; shape.0]);
    for (row, col, value) in drawn.into_iter().filter(|entry| entry.0 != entry.1) {
        entries.extend([(row, col, value), (col, row, value.conj())]);
        diagonal[row] += size(value);
        diagonal[col] += size(value);
    }
    entries.extend(diagonal.into_iter().enumerate().map(|(i, sum)| (i, i, sum.ceil().into())));
    Sample { shape, entries }
}
