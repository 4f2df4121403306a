//! Whatever Matrix Market text loads, saves as text that loads as the same matrix.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    sparsely_agree::assert_round_trip::<sparsely_std::Complex<f64>>(text);
    sparsely_agree::assert_round_trip::<sparsely_std::Number>(text);
});
