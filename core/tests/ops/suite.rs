//! The shared property suite, on the plain kernels.

use sparsely_core::{Complex, Index, Scalar};
use sparsely_suite::{self as suite, all_types, plain};

macro_rules! operations {
    ($($operation:ident: $($call:expr),+;)+) => {$(
        #[test]
        fn $operation() {
            fn check<T: Scalar, I: Index, O: Index>(one_in: usize) {
                suite::$operation::check::<T, I, O>(one_in, $(&$call),+);
            }
            check::<Complex<f64>, i64, i64>(1);
            all_types!(check(4));
        }
    )+};
}

operations! {
    spmv: plain::spmv;
    spmm: plain::spmm;
    solve: plain::spsv, plain::spsm;
    spgemm: plain::spgemm;
    sddmm: plain::sddmm;
    dense: plain::to_dense, plain::to_sparse::<T, I, O>;
}

#[test]
fn banded() {
    suite::banded::check::<f32>(1, &plain::banded);
    suite::banded::check::<f64>(1, &plain::banded);
    suite::banded::check::<Complex<f32>>(1, &plain::banded);
    suite::banded::check::<Complex<f64>>(1, &plain::banded);
}
