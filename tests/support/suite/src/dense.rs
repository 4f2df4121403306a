//! From sparse to dense, and back.

use sparsely_core::descriptor::Order;
use sparsely_core::{Dense, DenseMut, DensePattern, DenseRef, Entry, Error, Index, SparseFormat};
use sparsely_core::{Pattern, Scalar, SparseRef};

use crate::model::{NAN, ZERO};
use crate::spmv::pairs;
use crate::{Draw, Kind, Sample, Stored, narrow, plain, widen};

/// What is tested, as [`Conversion::to_dense`](sparsely_core::Conversion::to_dense).
pub type ToDense<'f, T, I, O> =
    &'f dyn Fn(SparseRef<'_, T, I, O>, DenseMut<'_, T>) -> Result<(), Error>;

/// The way back: it converts to COO, CSR or CSC, and lists the entries in their stored order.
pub type ToSparse<'f, T> =
    &'f dyn Fn(DenseRef<'_, T>, SparseFormat) -> Result<Vec<Entry<T>>, Error>;

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar, I: Index, O: Index>(
    one_in: usize,
    to_dense: ToDense<'_, T, I, O>,
    to_sparse: ToSparse<'_, T>,
) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    for case @ (&kind, &format) in pairs(Kind::ALL, SparseFormat::ALL) {
        if !draw.takes(kind.is_large()) {
            continue;
        }
        let sample = Sample::new(kind, false, draw);
        let (a, pattern) = (Stored::new(&sample, format, draw).arrays(), draw.layout(sample.shape));
        let mut found = narrow(&vec![NAN; pattern.slots()]);
        to_dense(a.matrix(), Dense::new(pattern, &mut found[..]).unwrap()).unwrap();
        sample.model().assert_matches((&widen(&found), &pattern), sample.terms(), draw, &case);

        let mut sorted = sample.sorted(draw);
        let values = narrow(&sorted.model().stored(&pattern));
        let format = draw.pick(&[SparseFormat::Coo, SparseFormat::Csr, SparseFormat::Csc]);
        let found = to_sparse(Dense::new(pattern, &values[..]).unwrap(), format).unwrap();
        let found: Vec<_> =
            found.iter().map(|at| (at.row, at.col, widen(&[at.value])[0])).collect();
        sorted.entries.retain(|entry| entry.2 != ZERO);
        if format == SparseFormat::Csc {
            sorted.entries.sort_by_key(|entry| entry.1);
        }
        assert_eq!(found, sorted.entries, "{case:?} to {format}");
    }

    let sample = Sample::with_shape(Kind::Banded, (3, 4), draw);
    let (a, mut old) = (Stored::new(&sample, SparseFormat::Csr, draw).arrays(), [T::ONE; 12]);
    let mut wrong =
        Dense::new(DensePattern::new((4, 3), Order::Row).unwrap(), &mut old[..]).unwrap();
    let error = plain::to_dense(a.matrix(), wrong.view_mut()).unwrap_err();
    assert_eq!(to_dense(a.matrix(), wrong), Err(error));
    assert_eq!(old, [T::ONE; 12], "{error} changed the output");
}
