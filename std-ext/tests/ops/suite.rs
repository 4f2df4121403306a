//! The shared property suite, on the plans.

use sparsely_std::Complex;
use sparsely_suite::{banded, sddmm, solve, spgemm, spmm, spmv, tuned_types};

use crate::backend::{Packed, Plans};

macro_rules! operations {
    ($($test:ident: $operation:ident on $backend:ident),+) => {$(
        #[test]
        fn $test() {
            tuned_types!($operation::check(&$backend, 4));
            $operation::check::<f64, u16, u16>(&$backend, 2);
        }
    )+};
}

operations!(
    spmv: spmv on Plans,
    packed_spmv: spmv on Packed,
    spmm: spmm on Plans,
    solve: solve on Plans,
    packed_solve: solve on Packed,
    spgemm: spgemm on Plans,
    spgemm_in_one_call: spgemm on Packed,
    sddmm: sddmm on Plans
);

#[test]
fn banded() {
    banded::check::<f32>(&Plans, 2);
    banded::check::<f64>(&Plans, 1);
    banded::check::<Complex<f32>>(&Plans, 2);
    banded::check::<Complex<f64>>(&Plans, 2);
}
