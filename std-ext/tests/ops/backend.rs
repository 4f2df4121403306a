//! The plans as back ends of the shared suite. Every call runs under several settings, which must
//! agree to the bit.

use std::sync::LazyLock;

use sparsely_std::*;
use sparsely_suite::{same_bits, spmv};

/// One thread without vectors, and several with each level that there is.
pub static SETTINGS: LazyLock<Vec<Settings>> = LazyLock::new(|| {
    let with = |threads, simd| Settings::new().threads(threads).simd(simd).unwrap();
    let levels = Simd::available().skip(1).map(|simd| with(2, simd));
    [with(1, Simd::Scalar), with(3, Simd::Scalar)].into_iter().chain(levels).collect()
});

/// Runs `work` on a copy of `output` under each of [`SETTINGS`], and keeps the one result.
pub fn under_all_settings<T: Scalar>(
    output: &mut [T],
    work: impl Fn(&Settings, &mut [T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let old = output.to_vec();
    let outcome = work(&SETTINGS[0], output);
    for settings in &SETTINGS[1..] {
        let mut again = old.clone();
        assert_eq!(work(settings, &mut again), outcome, "{settings:?}");
        assert!(same_bits(&again, output), "other bits with {settings:?}");
    }
    outcome
}

/// The plans that borrow a pattern.
pub struct Plans;

impl<T: Scalar, I: Index, O: Index> spmv::Backend<T, I, O> for Plans {
    fn spmv(
        &self,
        options: SpmvOptions,
        alpha: T,
        a: SparseRef<'_, T, I, O>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        under_all_settings(y, |settings, y| {
            SpmvPlan::new(a.pattern(), options, settings)?.run(alpha, a.values(), x, beta, y)
        })
    }
}
