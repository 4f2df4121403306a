//! The shared property suite, on the plans and on the single calls.

use sparsely_std::{Complex, Index, Scalar};
use sparsely_suite::spgemm::Product;
use sparsely_suite::{self as suite, plans, tuned_types};

use crate::backend::{SETTINGS, under_all_settings};

macro_rules! operations {
    ($($test:ident: $($check:ident)::+ ($($argument:expr)?);)+) => {$(
        #[test]
        fn $test() {
            tuned_types!($($check)::+($($argument,)? 4));
            $($check)::+::<f64, u16, u16>($($argument,)? 2);
        }
    )+};
}

operations! {
    spmv: plans::spmv(&SETTINGS);
    packed_spmv: plans::packed_spmv(&SETTINGS);
    spmv_in_one_call: check_spmv_call();
    spmm: plans::spmm(&SETTINGS);
    solve: plans::solve(&SETTINGS);
    packed_solve: plans::packed_solve(&SETTINGS);
    spgemm: plans::spgemm(&SETTINGS);
    spgemm_in_one_call: check_spgemm_call();
    sddmm: plans::sddmm(&SETTINGS);
}

#[test]
fn banded() {
    plans::banded::<f32>(&SETTINGS, 2);
    plans::banded::<f64>(&SETTINGS, 1);
    plans::banded::<Complex<f32>>(&SETTINGS, 2);
    plans::banded::<Complex<f64>>(&SETTINGS, 2);
}

fn check_spmv_call<T: Scalar, I: Index, O: Index>(one_in: usize) {
    suite::spmv::check::<T, I, O>(one_in, &|options, alpha, a, x, beta, y| {
        under_all_settings(y, |settings, y| settings.spmv(options, alpha, &a, x, beta, y))
    });
}

fn check_spgemm_call<T: Scalar, I: Index, O: Index>(one_in: usize) {
    suite::spgemm::check::<T, I, O>(one_in, &|product, runs| {
        plans::same_on_each(&SETTINGS, |settings| {
            let mut found = Product { offsets: vec![], cols: vec![], values: vec![] };
            for &values in runs {
                let (pattern, c) = settings.spgemm_with(product, values)?.into_parts();
                (found.offsets, found.cols) = pattern.into_arrays();
                found.values.push(c);
            }
            Ok(found)
        })
    });
}
