//! Calls everything in `sparsely-core` that needs no heap, with arguments of which the optimiser
//! knows nothing. The panic handler calls a function that exists nowhere, so the image links only
//! if no path leads to it. It is never run.

#![no_std]
#![no_main]

mod algebra;
mod binary;
mod embedded;
mod formats;
mod kernels;
mod solvers;
mod tables;
mod text;

use core::hint::black_box;

use sparsely_core::{Complex, Number};

/// Any value of its type, even one that no constructor would give.
fn any<T>() -> T {
    fn never<T>() -> T {
        loop {
            core::hint::spin_loop();
        }
    }
    black_box(never as fn() -> T)()
}

/// Keeps the optimiser from dropping the work behind each of some results.
macro_rules! keep {
    ($($result:expr),+ $(,)?) => {{ $(let _ = core::hint::black_box($result);)+ }};
}
use keep;

/// Runs an iterator to its end, step by step and in one go.
fn drain(items: impl Iterator + Clone) {
    for item in items.clone() {
        keep!(item);
    }
    items.for_each(|item| keep!(item));
}

/// A sink of bytes that may fail.
type Sink = fn(&[u8]) -> Result<(), u8>;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    if cfg!(feature = "planted") {
        return text::planted();
    }
    text::untyped();
    text::all::<f32>();
    text::all::<i8>();
    binary::all::<f32, u16>();
    formats::constant();
    formats::all::<f32, u16>();
    algebra::all::<f32, u16>();
    kernels::all::<f32, u16>();
    kernels::quantised::<i8, u16>();
    solvers::all::<f32, u16>();
    embedded::io::<f32, u16>();
    embedded::log();
    tables::all();
    if cfg!(feature = "more-types") {
        text::all::<Complex<f64>>();
        text::all::<u64>();
        text::all::<Number>();
        binary::all::<i16, i64>();
        binary::all::<Complex<f64>, u32>();
        formats::all::<i8, i32>();
        formats::all::<Complex<f64>, u64>();
        algebra::all::<Complex<f64>, i64>();
        kernels::all::<Complex<f64>, i64>();
        kernels::quantised::<i16, u32>();
        solvers::all::<Complex<f64>, i64>();
        embedded::io::<Complex<f64>, u64>();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
