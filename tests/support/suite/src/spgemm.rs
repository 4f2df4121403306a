//! `C = alpha A B + beta D`, all sparse.

use std::collections::BTreeSet;

use sparsely_core::descriptor::IndexBase;
use sparsely_core::{AnyPattern, CsrPattern, Error, Index, Pattern, Scalar, SparseFormat};
use sparsely_core::{Spgemm, SpgemmValues};

use crate::model::{NAN, ZERO, narrow_one};
use crate::spmv::pairs;
use crate::{Arrays, Draw, Kind, Model, Sample, Stored, narrow, plain, widen};

/// What is tested: it runs the count and the symbolic stage once, and the numeric one for each set
/// of values.
pub type Multiply<'f, T, I, O> =
    &'f dyn Fn(Spgemm<'_, I, O>, &[SpgemmValues<'_, T>]) -> Result<Product<T, I, O>, Error>;

/// The arrays of `C`.
#[derive(Debug, PartialEq)]
pub struct Product<T, I, O> {
    /// The offsets.
    pub offsets: Vec<O>,
    /// The columns.
    pub cols: Vec<I>,
    /// The values that each numeric stage gave.
    pub values: Vec<Vec<T>>,
}

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(one_in: usize, spgemm: Multiply<'_, T, I, O>) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for case @ (&kind_a, &kind_b) in pairs(Kind::ALL, Kind::ALL) {
        if !draw.takes(kind_a.is_large() || kind_b.is_large()) {
            continue;
        }
        let a = Sample::new(kind_a, false, draw);
        let most = 200_000 / a.shape.0.max(a.shape.1).max(1);
        let shape = (a.shape.0, kind_b.shape(false, draw).1.min(most));
        let b = Sample::with_shape(kind_b, (a.shape.1, shape.1), draw);
        let kind_d = draw.pick(&[Kind::NoEntries, Kind::NoEntries, Kind::Unsorted, Kind::Banded]);
        let d = Sample::with_shape(kind_d, shape, draw);
        let (alpha, beta, base) = (draw.factor(), draw.factor(), draw.pick(IndexBase::ALL));

        let arrays =
            [&a, &b, &d].map(|sample| Stored::new(sample, SparseFormat::Csr, draw).arrays());
        let [a_pattern, b_pattern, d_pattern] = arrays.each_ref().map(csr);
        let mut product = Spgemm::new(&a_pattern, &b_pattern).unwrap().base(base);
        if kind_d != Kind::NoEntries {
            product = product.plus(&d_pattern).unwrap();
        }
        // The second numeric stage has new values for A, and must not read those of D.
        let [a_values, b_values, d_values] = arrays.each_ref().map(|arrays| &arrays.values[..]);
        let negated: Vec<T> = a_values.iter().map(|&value: &T| -value).collect();
        let unread = narrow(&vec![NAN; d_values.len()]);
        let values = [
            SpgemmValues::new(narrow_one(alpha), a_values, b_values)
                .plus(narrow_one(beta), d_values),
            SpgemmValues::new(narrow_one(alpha), &negated, b_values).plus(T::ZERO, &unread),
        ];
        let found = spgemm(product, &values).unwrap();

        let pattern = CsrPattern::new(shape, base, &found.offsets[..], &found.cols[..]).unwrap();
        let positions: Vec<_> = pattern.positions().map(|at| (at.row, at.col)).collect();
        assert_eq!(positions, structure(&a, &b, &d), "{case:?}");
        assert_eq!(found.values.len(), 2);
        let [a_model, b_model, d_model] = [&a, &b, &d].map(Sample::model);
        for (found, (alpha, beta)) in found.values.iter().zip([(alpha, beta), (-alpha, ZERO)]) {
            let model: Model = a_model.product(alpha, &b_model, beta, &d_model);
            let expected: Vec<_> = positions.iter().map(|&(row, col)| model.at(row, col)).collect();
            let scale = |at: usize| model.scale(positions[at].0, positions[at].1);
            draw.assert_close(&widen(found), &expected, (scale, a.terms() + b.terms()), &case);
        }
    }

    let sample = Sample::with_shape(Kind::Banded, (3, 3), draw);
    let a = Stored::new(&sample, SparseFormat::Csr, draw).arrays::<T, I, O>();
    let (pattern, short) = (csr(&a), [SpgemmValues::new(T::ONE, &a.values, &a.values[1..])]);
    let product = Spgemm::new(&pattern, &pattern).unwrap();
    assert_eq!(spgemm(product, &short), Err(plain::spgemm(product, &short).unwrap_err()));
}

fn csr<T: Scalar, I: Index, O: Index>(arrays: &Arrays<T, I, O>) -> CsrPattern<&[O], &[I]> {
    let AnyPattern::Csr(pattern) = arrays.pattern() else { unreachable!() };
    pattern
}

/// The positions of `C`, in order.
fn structure(a: &Sample, b: &Sample, d: &Sample) -> Vec<(usize, usize)> {
    let mut b_rows = vec![vec![]; b.shape.0];
    b.entries.iter().for_each(|&(row, col, _)| b_rows[row].push(col));
    let products = a.entries.iter().flat_map(|at| b_rows[at.1].iter().map(|&col| (at.0, col)));
    let all: BTreeSet<_> = products.chain(d.entries.iter().map(|at| (at.0, at.1))).collect();
    all.into_iter().collect()
}
