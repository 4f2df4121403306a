//! `op(A) y = alpha x` and `op(A) C = alpha op(B)`, for a triangle of `A`.

use sparsely_core::descriptor::{AnalysisPolicy, DiagType, FillMode, Operation, Order};
use sparsely_core::{Dense, DenseMut, DensePattern, DenseRef, Error, Index, Pattern, SparseFormat};
use sparsely_core::{Scalar, SolveOptions, SparseRef};

use crate::model::{NAN, ZERO, narrow_one, size};
use crate::spmv::pairs;
use crate::{Draw, Kind, Model, Number, Sample, Stored, narrow, plain, widen};

/// What is tested, with the arguments of [`sparsely_core::spsv`] but no workspace.
pub type Spsv<'f, T, I, O> =
    &'f dyn Fn(SolveOptions, T, SparseRef<'_, T, I, O>, &[T], &mut [T]) -> Result<(), Error>;

/// The same for [`sparsely_core::spsm`].
pub type Spsm<'f, T, I, O> = &'f dyn Fn(
    SolveOptions,
    T,
    SparseRef<'_, T, I, O>,
    Operation,
    DenseRef<'_, T>,
    DenseMut<'_, T>,
) -> Result<(), Error>;

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(
    one_in: usize,
    spsv: Spsv<'_, T, I, O>,
    spsm: Spsm<'_, T, I, O>,
) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for case @ (kind, format, options) in cases(draw) {
        let mut sample = well_conditioned(kind, options, draw);
        let triangle = sample.keep_triangle(options.get_fill_mode(), options.get_diag_type());
        let model = triangle.model().op(options.get_operation());
        let (rows, alpha) = (sample.shape.0, draw.factor());
        let a = Stored::new(&sample, format, draw).arrays();
        let verify = |draw: &Draw, b: &Model, found: &[T], layout| {
            let expected = substitute(&model, options.is_forward(), alpha, b).stored(layout);
            let largest = expected.iter().map(|&value| size(value)).fold(0.0, f64::max);
            draw.assert_close(&widen(found), &expected, (|_| 4.0 * largest, sample.terms()), &case);
        };

        let (x, mut y) = (Model::random((rows, 1), draw), narrow(&vec![NAN; rows]));
        let outcome = spsv(options, narrow_one(alpha), a.matrix(), &narrow(&x.vector()), &mut y);
        assert_eq!(outcome, Ok(()), "{case:?}");
        let vector = DensePattern::new((rows, 1), Order::Row).unwrap();
        verify(draw, &x, &y, &vector);

        let (op_b, cols) = (draw.pick(Operation::ALL), draw.pick(&[0, 1, 2, 5, 9]));
        let (b_layout, c_layout) =
            (draw.layout(op_b.orient((rows, cols))), draw.layout((rows, cols)));
        let b = Model::random(b_layout.shape(), draw);
        let (b_values, mut found) =
            (narrow(&b.stored(&b_layout)), narrow(&vec![NAN; c_layout.slots()]));
        let b_matrix = Dense::new(b_layout, &b_values[..]).unwrap();
        let c = Dense::new(c_layout, &mut found[..]).unwrap();
        let outcome = spsm(options, narrow_one(alpha), a.matrix(), op_b, b_matrix, c);
        assert_eq!(outcome, Ok(()), "{case:?}");
        verify(draw, &b.op(op_b), &found, &c_layout);
    }
    check_errors(spsv, spsm, draw);
}

fn check_errors<T: Scalar, I: Index, O: Index>(
    spsv: Spsv<'_, T, I, O>,
    spsm: Spsm<'_, T, I, O>,
    draw: &mut Draw,
) {
    let ones = [T::ONE; 12];
    let fails = |options, a: SparseRef<'_, T, I, O>, [x, y]: [usize; 2]| {
        let (x, mut old) = (&ones[..x], ones);
        let error = plain::spsv(options, -T::ONE, a, x, &mut old[..y]).unwrap_err();
        assert_eq!(spsv(options, -T::ONE, a, x, &mut old[..y]), Err(error));

        let layout = |rows| DensePattern::new((rows, 2), Order::Column).unwrap();
        let (b, none) = (Dense::new(layout(x.len()), &ones[..]).unwrap(), Operation::None);
        let mut c = Dense::new(layout(y), &mut old[..]).unwrap();
        let expected = plain::spsm(options, -T::ONE, a, none, b, c.view_mut());
        assert!(expected.is_err());
        assert_eq!(spsm(options, -T::ONE, a, none, b, c), expected);
        assert_eq!(old, ones, "{error} changed the output");
        error
    };
    for (&format, (&op, &fill)) in [SparseFormat::Csr, SparseFormat::Csc, SparseFormat::Coo]
        .iter()
        .flat_map(|format| pairs(Operation::ALL, FillMode::ALL).map(move |rest| (format, rest)))
    {
        // Rows 1 and 3 have no pivot: one is absent and the other a stored zero.
        let (absent, zero) = draw.pick(&[(1, 3), (3, 1)]);
        let mut sample = Sample::with_shape(Kind::Banded, (5, 5), draw);
        sample.entries.retain(|entry| (entry.0, entry.1) != (absent, absent));
        for entry in sample.entries.iter_mut().filter(|entry| entry.0 == entry.1) {
            entry.2 = Number::from(f64::from(u8::from(entry.0 != zero)));
        }
        let a = Stored::new(&sample, format, draw).arrays();
        let error = fails(SolveOptions::from(fill).operation(op), a.matrix(), [5, 5]);
        assert_eq!(error, Error::ZeroPivot { row: 1 });
    }
    let unit = SolveOptions::new().diag_type(DiagType::Unit);
    for (shape, lengths) in [((3, 4), [3, 3]), ((3, 3), [4, 3]), ((3, 3), [3, 2])] {
        let sample = Sample::with_shape(Kind::Banded, shape, draw);
        fails(unit, Stored::new(&sample, SparseFormat::Csr, draw).arrays().matrix(), lengths);
    }
}

fn cases(draw: &mut Draw) -> Vec<(Kind, SparseFormat, SolveOptions)> {
    let mut cases = Vec::new();
    for (&format, &op) in pairs(SparseFormat::ALL, Operation::ALL) {
        let options =
            SolveOptions::new().operation(op).analysis_policy(draw.pick(AnalysisPolicy::ALL));
        for (&fill, &diag) in pairs(FillMode::ALL, DiagType::ALL) {
            cases.push((draw.pick(Kind::SMALL), format, options.fill_mode(fill).diag_type(diag)));
        }
        for &kind in Kind::ALL {
            let (fill, diag) = (draw.pick(FillMode::ALL), draw.pick(DiagType::ALL));
            cases.push((kind, format, options.fill_mode(fill).diag_type(diag)));
        }
    }
    cases.retain(|case| draw.takes(case.0.is_large()));
    cases
}

/// A square sample whose diagonal outweighs the rest of each row and of each column.
fn well_conditioned(kind: Kind, options: SolveOptions, draw: &mut Draw) -> Sample {
    let mut sample = Sample::new(kind, true, draw);
    let mut weights = vec![1.0; sample.shape.0];
    for &(row, col, value) in &sample.entries {
        weights[row] += size(value);
        weights[col] += size(value);
    }
    for (row, col, value) in &mut sample.entries {
        *value = draw.rounded(*value / (2.0 * weights[*row].max(weights[*col])));
    }
    if options.get_diag_type() == DiagType::NonUnit {
        for i in 0..sample.shape.0 {
            let pivot = draw.number() + draw.pick(&[-2.5, 2.5]);
            sample.entries.push((i, i, draw.rounded(pivot)));
        }
    }
    if matches!(kind, Kind::Unsorted | Kind::HugeRow) { sample } else { sample.sorted(draw) }
}

fn substitute(a: &Model, forward: bool, alpha: Number, b: &Model) -> Model {
    let (rows, cols) = b.shape;
    let mut solution = Model::zeros(b.shape);
    for row in (0..rows).map(|step| if forward { step } else { rows - 1 - step }) {
        let others: Vec<_> = (0..rows).filter(|&k| a.at(row, k) != ZERO).collect();
        for col in 0..cols {
            let known: Number = others.iter().map(|&k| a.at(row, k) * solution.at(k, col)).sum();
            solution.add(row, col, (alpha * b.at(row, col) - known) / a.at(row, row));
        }
    }
    solution
}
