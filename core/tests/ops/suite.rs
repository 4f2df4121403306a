//! The shared property suite, on the plain kernels.

use sparsely_core::Complex;
use sparsely_suite::{Core, all_types, banded, dense, sddmm, solve, spgemm, spmm, spmv};

macro_rules! operations {
    ($($operation:ident),+) => {$(
        #[test]
        fn $operation() {
            $operation::check::<Complex<f64>, i64, i64>(&Core, 1);
            all_types!($operation::check(&Core, 4));
        }
    )+};
}

operations!(spmv, spmm, solve, spgemm, sddmm, dense);

#[test]
fn banded() {
    banded::check::<f32>(&Core, 1);
    banded::check::<f64>(&Core, 1);
    banded::check::<Complex<f32>>(&Core, 1);
    banded::check::<Complex<f64>>(&Core, 1);
}
