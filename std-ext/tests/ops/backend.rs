//! The settings under which every call runs. They must agree to the bit.

use std::sync::LazyLock;

use sparsely_std::{Error, Scalar, Settings, Simd};
use sparsely_suite::plans::on_each;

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
    on_each(&SETTINGS, output, work)
}
