//! The shared property suite, on the plans.

use sparsely_suite::{spmv, tuned_types};

use crate::backend::Plans;

#[test]
fn spmv() {
    tuned_types!(spmv::check(&Plans, 2));
    spmv::check::<f32, u16, u16>(&Plans, 4);
}
