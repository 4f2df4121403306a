//! `y = alpha op(A) x + beta y`.

use sparsely_core::descriptor::{DiagType, FillMode, MatrixType, Operation, Order, SpmvAlgorithm};
use sparsely_core::{DensePattern, Error, Index, Scalar, SparseFormat, SparseRef, SpmvOptions};

use crate::model::narrow_one;
use crate::{Draw, Kind, Model, Sample, Stored, narrow, plain, widen};

/// What is tested, with the arguments of [`sparsely_core::spmv`].
pub type Spmv<'f, T, I, O> =
    &'f dyn Fn(SpmvOptions, T, SparseRef<'_, T, I, O>, &[T], T, &mut [T]) -> Result<(), Error>;

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(one_in: usize, spmv: Spmv<'_, T, I, O>) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for case @ (kind, format, options) in cases(draw) {
        let mut sample = Sample::new(kind, options.get_matrix_type() != MatrixType::General, draw);
        let model = meaning(&mut sample, options).op(options.get_operation());
        let (x, y) =
            (Model::random((model.shape.1, 1), draw), Model::random((model.shape.0, 1), draw));
        let (alpha, beta) = (draw.factor(), draw.factor());
        let vector = DensePattern::new(y.shape, Order::Row).unwrap();

        let a = Stored::new(&sample, format, draw).arrays();
        let mut found = narrow(&y.old_output(beta, &vector));
        let [alpha_t, beta_t] = [alpha, beta].map(narrow_one);
        let outcome = spmv(options, alpha_t, a.matrix(), &narrow(&x.vector()), beta_t, &mut found);
        assert_eq!(outcome, Ok(()), "{case:?}");
        let expected = model.product(alpha, &x, beta, &y);
        expected.assert_matches((&widen(&found), &vector), sample.terms(), draw, &case);
    }

    let sample = Sample::with_shape(Kind::Scattered, (3, 4), draw);
    let a = Stored::new(&sample, SparseFormat::Csr, draw).arrays();
    let plain = SpmvOptions::new();
    for (options, x, y) in [
        (plain, 3, 3),
        (plain, 4, 4),
        (plain.operation(Operation::Transpose), 4, 3),
        (plain.algorithm(SpmvAlgorithm::Ell), 4, 3),
        (plain.matrix_type(MatrixType::Symmetric), 4, 3),
        (plain.fill_mode(FillMode::Upper), 4, 3),
        (plain.diag_type(DiagType::Unit), 4, 3),
    ] {
        let (x, mut y) = (vec![T::ONE; x], vec![T::ONE; y]);
        let error = plain::spmv(options, T::ONE, a.matrix(), &x, T::ZERO, &mut y).unwrap_err();
        assert_eq!(spmv(options, T::ONE, a.matrix(), &x, T::ZERO, &mut y), Err(error));
        assert!(y.iter().all(|&y| y == T::ONE), "{error} changed y");
    }
}

fn cases(draw: &mut Draw) -> Vec<(Kind, SparseFormat, SpmvOptions)> {
    let mut cases = Vec::new();
    for (&format, &op) in pairs(SparseFormat::ALL, Operation::ALL) {
        let algorithms = SpmvAlgorithm::ALL.iter().map(|&alg| SpmvOptions::from(op).algorithm(alg));
        for options in algorithms.filter(|options| options.check_format(format).is_ok()) {
            cases.extend(Kind::ALL.iter().map(|&kind| (kind, format, options)));
            for &matrix_type in &MatrixType::ALL[1..] {
                for (&fill, &diag) in pairs(FillMode::ALL, DiagType::ALL) {
                    let options = options.matrix_type(matrix_type).fill_mode(fill).diag_type(diag);
                    let kinds = if draw.rng.u8(..4) == 0 { Kind::ALL } else { Kind::SMALL };
                    cases.push((draw.pick(kinds), format, options));
                }
            }
        }
    }
    cases.retain(|case| draw.takes(case.0.is_large()));
    cases
}

/// Every item of `first` with every item of `second`.
pub(crate) fn pairs<'a, A, B>(
    first: &'a [A],
    second: &'a [B],
) -> impl Iterator<Item = (&'a A, &'a B)> {
    first.iter().flat_map(move |a| second.iter().map(move |b| (a, b)))
}

/// The whole matrix that `sample` stands for. What the options do not read becomes NaN.
fn meaning(sample: &mut Sample, options: SpmvOptions) -> Model {
    let matrix_type = options.get_matrix_type();
    if matrix_type == MatrixType::General {
        return sample.model();
    }
    let triangle = sample.keep_triangle(options.get_fill_mode(), options.get_diag_type());
    let mut model = triangle.model();
    for &(row, col, value) in triangle.entries.iter().filter(|entry| entry.0 != entry.1) {
        match matrix_type {
            MatrixType::Symmetric => model.add(col, row, value),
            MatrixType::Hermitian => model.add(col, row, value.conj()),
            _ => {}
        }
    }
    model
}
