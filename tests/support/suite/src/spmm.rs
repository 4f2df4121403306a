//! `C = alpha op(A) op(B) + beta C`, alone and in strided batches.

use sparsely_core::SpmmOptions;
use sparsely_core::descriptor::{Operation, Order, SpmmAlgorithm};
use sparsely_core::{AnyPattern, Batch, DensePattern, Error, Index, Pattern, Scalar, SparseFormat};

use crate::model::{NAN, narrow_one};
use crate::spmv::pairs;
use crate::{Draw, Kind, Model, Number, Sample, Stored, narrow, plain, widen};

/// A batch of dense matrices.
pub type DenseBatch<V> = Batch<DensePattern, V>;

/// What is tested, with the arguments of [`sparsely_core::spmm_batched`]. Most batches hold one
/// matrix.
pub type Spmm<'f, T, I, O> = &'f dyn Fn(
    SpmmOptions,
    T,
    &Batch<AnyPattern<&[O], &[I]>, &[T]>,
    &DenseBatch<&[T]>,
    T,
    &mut DenseBatch<&mut [T]>,
) -> Result<(), Error>;

/// The elements between the matrices of a batch.
const GAP: usize = 2;

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(one_in: usize, spmm: Spmm<'_, T, I, O>) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for (kind, format, options) in cases(draw) {
        let sample = Sample::new(kind, false, draw);
        let (op_a, op_b) = (options.get_operation_a(), options.get_operation_b());
        let (rows, inner) = op_a.orient(sample.shape);
        let cols =
            draw.pick(if kind.is_large() { &[1, 5] } else { &[0, 1, 2, 3, 4, 8, 13, 16, 35] });
        let one = (1, 1, 1);
        let counts = draw.pick(&[one, one, one, one, (1, 2, 2), (2, 1, 2), (3, 3, 3), (1, 1, 0)]);
        let (alpha, beta) = (draw.factor(), draw.factor());
        let (b_layout, c_layout) =
            (draw.layout(op_b.orient((inner, cols))), draw.layout((rows, cols)));
        let case = (kind, format, options, counts, b_layout, c_layout);

        // Matrix `i` of the batch A is the sample times `(-2)^i`, which is exact.
        let (stored, model) = (Stored::new(&sample, format, draw), sample.model().op(op_a));
        let multiple = |i: usize| (-2.0_f64).powi((i % counts.0) as i32);
        let a_values =
            joined(counts.0, |i| stored.values.iter().map(|v| v * multiple(i)).collect());
        let bs: Vec<_> = (0..counts.1).map(|_| Model::random(b_layout.shape(), draw)).collect();
        let cs: Vec<_> = (0..counts.2).map(|_| Model::random((rows, cols), draw)).collect();
        let b_values = joined(counts.1, |i| bs[i].stored(&b_layout));
        let mut found = joined(counts.2, |i| cs[i].old_output(beta, &c_layout));

        let arrays = stored.arrays::<T, I, O>();
        let a = Batch::new(arrays.pattern(), &a_values[..], counts.0, stored.values.len() + GAP);
        let b = Batch::new(b_layout, &b_values[..], counts.1, b_layout.slots() + GAP);
        let c = Batch::new(c_layout, &mut found[..], counts.2, c_layout.slots() + GAP);
        let [alpha_t, beta_t] = [alpha, beta].map(narrow_one);
        let outcome = spmm(options, alpha_t, &a.unwrap(), &b.unwrap(), beta_t, &mut c.unwrap());
        assert_eq!(outcome, Ok(()), "{case:?}");
        for (i, found) in widen(&found).chunks(c_layout.slots() + GAP).enumerate() {
            let (found, gap) = found.split_at(c_layout.slots());
            let b = bs[i % counts.1].op(op_b);
            let expected = model.product(alpha * multiple(i), &b, beta, &cs[i]);
            expected.assert_matches((found, &c_layout), sample.terms(), draw, &case);
            assert!(gap.iter().all(|value| value.re.is_nan()), "{case:?} wrote between results");
        }
    }

    let sample = Sample::with_shape(Kind::Scattered, (3, 4), draw);
    let arrays = Stored::new(&sample, SparseFormat::Csr, draw).arrays::<T, I, O>();
    let (a, plain, ones) = (arrays.matrix().into(), SpmmOptions::new(), [T::ONE; 48]);
    for (options, b_shape, b_count, c_shape) in [
        (plain, (3, 2), 1, (3, 2)),
        (plain, (4, 2), 1, (3, 3)),
        (plain, (4, 2), 2, (3, 2)),
        (plain.operation_b(Operation::Transpose), (4, 2), 1, (3, 2)),
        (plain.algorithm(SpmmAlgorithm::BlockedEll), (4, 2), 1, (3, 2)),
    ] {
        let layout = |shape| DensePattern::new(shape, Order::Row).unwrap();
        let b = Batch::new(layout(b_shape), &ones[..], b_count, 16).unwrap();
        let mut old = ones;
        let mut c = Batch::new(layout(c_shape), &mut old[..], 3, 16).unwrap();
        let error = plain::spmm(options, T::ONE, &a, &b, T::ZERO, &mut c).unwrap_err();
        assert_eq!(spmm(options, T::ONE, &a, &b, T::ZERO, &mut c), Err(error));
        assert_eq!(old, ones, "{error} changed C");
    }
}

fn joined<T: Scalar>(count: usize, values: impl Fn(usize) -> Vec<Number>) -> Vec<T> {
    narrow(&(0..count).flat_map(|i| values(i).into_iter().chain([NAN; GAP])).collect::<Vec<_>>())
}

fn cases(draw: &mut Draw) -> Vec<(Kind, SparseFormat, SpmmOptions)> {
    let mut cases = Vec::new();
    for (&format, &algorithm) in pairs(SparseFormat::ALL, SpmmAlgorithm::ALL) {
        let options = SpmmOptions::new().algorithm(algorithm);
        if options.check_format(format).is_ok() {
            for (&op_a, &op_b) in pairs(Operation::ALL, Operation::ALL) {
                cases.push((
                    draw.pick(Kind::SMALL),
                    format,
                    options.operation_a(op_a).operation_b(op_b),
                ));
            }
            for &kind in Kind::ALL {
                cases.push((kind, format, options.operation_a(draw.pick(Operation::ALL))));
            }
        }
    }
    cases.retain(|case| draw.takes(case.0.is_large()));
    cases
}
