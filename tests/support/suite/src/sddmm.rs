//! `C = alpha op(A) op(B) + beta C`, at the positions of a sparse `C`.

use sparsely_core::descriptor::{Operation, Order};
use sparsely_core::{Dense, DensePattern, DenseRef, Error, Index, Matrix, Pattern};
use sparsely_core::{Scalar, SparseFormat};
use sparsely_core::{SddmmOptions, Sparse};

use crate::model::{NAN, ZERO, narrow_one, size};
use crate::spmv::pairs;
use crate::{Draw, Kind, Model, Sample, Stored, narrow, plain, widen};

/// What is tested, with the arguments of [`sparsely_core::sddmm`].
pub type Sddmm<'f, T, I, O> = &'f dyn Fn(
    SddmmOptions,
    T,
    DenseRef<'_, T>,
    DenseRef<'_, T>,
    T,
    Sparse<&[O], &[I], &mut [T]>,
) -> Result<(), Error>;

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(one_in: usize, sddmm: Sddmm<'_, T, I, O>) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for case @ (kind, format, op_a, op_b) in cases(draw) {
        let sample = Sample::new(kind, false, draw);
        let inner = if kind.is_large() { 3 } else { draw.pick(&[0, 1, 2, 7, 16, 70]) };
        let a_layout = draw.layout(op_a.orient((sample.shape.0, inner)));
        let b_layout = draw.layout(op_b.orient((inner, sample.shape.1)));
        let (a, b) = (Model::random(a_layout.shape(), draw), Model::random(b_layout.shape(), draw));
        let (alpha, beta) = (draw.factor(), draw.factor());

        let stored = Stored::new(&sample, format, draw);
        let arrays = stored.arrays::<T, I, O>();
        let old = widen(&arrays.values);
        let mut found = narrow(&if beta == ZERO { vec![NAN; old.len()] } else { old.clone() });
        let (a_values, b_values) = (narrow(&a.stored(&a_layout)), narrow(&b.stored(&b_layout)));
        let outcome = sddmm(
            SddmmOptions::new().operation_a(op_a).operation_b(op_b),
            narrow_one(alpha),
            Dense::new(a_layout, &a_values[..]).unwrap(),
            Dense::new(b_layout, &b_values[..]).unwrap(),
            narrow_one(beta),
            Matrix::new(arrays.pattern(), &mut found[..]).unwrap(),
        );
        assert_eq!(outcome, Ok(()), "{case:?}");

        let full = a.op(op_a).product(alpha, &b.op(op_b), ZERO, &Model::zeros(sample.shape));
        let element = |(position, &old): (&Option<_>, _)| match *position {
            Some((i, j)) => (full.at(i, j) + beta * old, full.scale(i, j) + size(beta) * size(old)),
            None => (NAN, 0.0),
        };
        let (expected, scales): (Vec<_>, Vec<_>) =
            stored.positions.iter().zip(&old).map(element).unzip();
        draw.assert_close(&widen(&found), &expected, (|at| scales[at], inner), &case);
    }

    let sample = Sample::with_shape(Kind::Banded, (3, 4), draw);
    let arrays = Stored::new(&sample, SparseFormat::Csr, draw).arrays::<T, I, O>();
    let (ones, options) = ([T::ONE; 16], SddmmOptions::new());
    let dense =
        |shape| Dense::new(DensePattern::new(shape, Order::Row).unwrap(), &ones[..]).unwrap();
    for [a, b] in [[(4, 2), (2, 4)], [(3, 2), (3, 4)], [(3, 2), (2, 3)]].map(|ab| ab.map(dense)) {
        let mut old = arrays.values.clone();
        let mut c = Matrix::new(arrays.pattern(), &mut old[..]).unwrap();
        let error = plain::sddmm(options, T::ONE, a, b, T::ZERO, c.view_mut()).unwrap_err();
        assert_eq!(sddmm(options, T::ONE, a, b, T::ZERO, c), Err(error));
        assert_eq!(old, arrays.values, "{error} changed C");
    }
}

fn cases(draw: &mut Draw) -> Vec<(Kind, SparseFormat, Operation, Operation)> {
    let mut cases = Vec::new();
    for &format in SparseFormat::ALL {
        for (&op_a, &op_b) in pairs(Operation::ALL, Operation::ALL) {
            cases.push((draw.pick(Kind::SMALL), format, op_a, op_b));
        }
        for &kind in Kind::ALL {
            cases.push((kind, format, draw.pick(Operation::ALL), draw.pick(Operation::ALL)));
        }
    }
    cases.retain(|case| draw.takes(case.0.is_large()));
    cases
}
