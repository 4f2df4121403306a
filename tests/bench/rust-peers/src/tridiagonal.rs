//! A batch of tridiagonal systems with pivoting, beside a loop over LAPACK's `dgtsv`.

use sparsely_std::descriptor::GtsvInterleavedAlgorithm::Lu;
use sparsely_std::{GtsvPlan, Interleaved, Settings};

use crate::{Failure, Figures, least_of, milliseconds};

const ROWS: usize = 64;
const SYSTEMS: usize = 10_000;

type Dgtsv =
    unsafe extern "C" fn(&i32, &i32, *mut f64, *mut f64, *mut f64, *mut f64, &i32, &mut i32);

/// Both sides have one thread, and their own layout. Restoring what a solve overwrites is not timed.
pub fn speedups(lapack: &str) -> Result<Figures<'static>, Failure> {
    // SAFETY: the caller names a LAPACK with 32-bit integers.
    let library = unsafe { libloading::Library::new(lapack) }?;
    // SAFETY: this is the routine's signature.
    let dgtsv = unsafe { library.get::<Dgtsv>(b"dgtsv_") }?;
    let mut rng = fastrand::Rng::with_seed(1);
    let by_system = [(); 4].map(|()| Vec::from_iter((0..ROWS * SYSTEMS).map(|_| rng.f64() - 0.5)));

    let mut theirs = by_system.clone();
    let their_time = least_of(3, 500, || {
        theirs.clone_from(&by_system);
        let [lower, main, upper, x] =
            theirs.each_mut().map(|array| array.as_chunks_mut::<ROWS>().0);
        milliseconds(|| {
            for system in 0..SYSTEMS {
                let [lower, main, upper, x] = [
                    &mut lower[system][1..],
                    &mut main[system],
                    &mut upper[system],
                    &mut x[system],
                ]
                .map(<[_]>::as_mut_ptr);
                let (rows, mut status) = (ROWS as i32, 0);
                // SAFETY: each array has the length that one system of `rows` rows needs.
                unsafe { dgtsv(&rows, &1, lower, main, upper, x, &rows, &mut status) };
            }
        })
    });

    let interleaved = |array: &Vec<f64>| {
        Vec::from_iter((0..array.len()).map(|at| array[at % SYSTEMS * ROWS + at / SYSTEMS]))
    };
    let [lower, main, upper, known] = by_system.each_ref().map(interleaved);
    let mut plan = GtsvPlan::new(Lu, Interleaved::new(ROWS, SYSTEMS), &Settings::new().threads(1))?;
    let mut x = known.clone();
    let our_time = least_of(3, 500, || {
        x.copy_from_slice(&known);
        milliseconds(|| plan.run([&lower, &main, &upper], &mut x))
    });
    let is_close =
        |(ours, theirs): (&f64, f64)| (ours - theirs).abs() <= 1e-6 * (1.0 + theirs.abs());
    if !x.iter().zip(interleaved(&theirs[3])).all(is_close) {
        return Err("the solutions differ".into());
    }
    Ok(vec![("dgtsv", their_time / our_time)])
}
