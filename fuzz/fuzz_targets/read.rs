//! Whole, chunked, SIMD and threaded reading agree on the entries and on the first error.
//!
//! The first byte chooses the options, and the second the value type and the size of a chunk.

#![no_main]

use sparsely_agree::{Choices, assert_readers_agree};
use sparsely_std::{Complex, Number};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [options, sizes, text @ ..] = data else { return };
    let (choices, chunk) = (Choices(*options), usize::from(sizes >> 2) + 1);
    match sizes & 3 {
        0 => assert_readers_agree::<Complex<f64>, u64>(text, choices, chunk),
        1 => assert_readers_agree::<f32, u32>(text, choices, chunk),
        2 => assert_readers_agree::<i16, u16>(text, choices, chunk),
        _ => assert_readers_agree::<Number, i32>(text, choices, chunk),
    };
});
