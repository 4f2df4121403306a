//! Whatever Matrix Market text loads, saves as text that loads as the same matrix. The bytes are
//! taken as text, and then as the choices of a valid file, which must load as what it was made from.

#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;
use sparsely_agree::{EVERY_PATH, assert_round_trip};
use sparsely_std::fuzzing::MatrixMarket;
use sparsely_std::{Complex, CooVec, Number, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_round_trip::<Complex<f64>>(bytes);
    assert_round_trip::<Number>(bytes);

    let file: MatrixMarket = Unstructured::new(bytes).arbitrary().unwrap();
    let text = file.text().as_bytes();
    for settings in &*EVERY_PATH {
        let reader = Reader::new(text, ReadOptions::new(), settings).unwrap();
        assert_eq!(reader.header(), file.header());
        assert_eq!(&reader.load::<CooVec<_>>().unwrap(), file.matrix(), "{}", file.text());
    }
    assert_round_trip::<Complex<f32>>(text);
});
