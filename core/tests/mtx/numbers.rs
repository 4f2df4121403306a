//! Floats are correctly rounded, and integers exact.

use std::str::FromStr;

use sparsely_core::internal::Part;
use sparsely_core::mtx::Cause;
use sparsely_core::{Number, Value};

use crate::value;

fn assert_like_std<T: Value + FromStr + Into<f64>>(number: &str) {
    let expected = number.parse::<T>().ok().unwrap().into();
    // Only `core`'s own conversion knows Fortran's letter, so the two spellings take both paths.
    let fortran =
        number.replace(['e', 'E'], "D") + if number.contains(['e', 'E']) { "" } else { "D0" };
    for word in [number, &fortran] {
        match value::<T>(word) {
            Ok(read) => assert_eq!(read.into().to_bits(), expected.to_bits(), "{word}"),
            Err(cause) => assert!(
                matches!(cause, Cause::OutOfRange { .. }) && expected.is_infinite(),
                "{word}"
            ),
        }
        assert_eq!(value::<T>(word).is_err(), expected.is_infinite(), "{word}");
    }
}

#[test]
fn floats_match_the_standard_library() {
    for number in sparsely_texts::hard_numbers(1, 600) {
        assert_like_std::<f64>(&number);
        assert_like_std::<f32>(&number);
    }
}

#[test]
fn integers_are_exact_or_refused() {
    assert_eq!(value("18446744073709551615"), Ok(u64::MAX));
    assert_eq!(value("-9223372036854775808"), Ok(i64::MIN));
    assert_eq!(value("9007199254740993.000"), Ok(9_007_199_254_740_993i64));
    assert_eq!(value("1.2e3"), Ok(1200));
    assert_eq!(value("1200e-2"), Ok(12));
    assert_eq!(value("-0e999999999999"), Ok(0u8));
    for word in ["0.5", "1.00000000000000000001", "1e-999999999999", "nan"] {
        assert_eq!(value::<i32>(word), Err(Cause::NotAnInteger { target: "i32" }), "{word}");
    }
    for word in ["256", "-1", "1e999999999999", "inf"] {
        assert_eq!(value::<u8>(word), Err(Cause::OutOfRange { target: "u8" }), "{word}");
    }
}

#[test]
fn a_number_never_rounds_an_integer() {
    assert_eq!(
        value("-18446744073709551615").map(Number::to_i128),
        Ok(Some(-i128::from(u64::MAX)))
    );
    assert_eq!(value("0.25"), Ok(Number::from(0.25)));
    assert_eq!(value("1e30"), Ok(Number::from(1e30)));
    let integer = crate::file("array integer general", "1 1\n18446744073709551617");
    assert!(crate::entries::<Number>(integer, crate::PLAIN).is_err());
    assert_eq!(value("18446744073709551617"), Ok(Number::from(2f64.powi(64))));
    assert_ne!(Number::from(u64::MAX), Number::from(u64::MAX - 1));
}

#[test]
fn the_short_cuts_of_faster_readers_agree_with_the_grammar() {
    for natural in [0, 127, 128, (1 << 24) + 1, u32::MAX] {
        let digits = natural.to_string();
        assert_eq!(i8::from_natural(natural), value(&digits).ok());
        assert_eq!(f32::from_natural(natural), value(&digits).ok());
    }
    let (mut taken, mut declined) = (0, 0);
    for number in sparsely_texts::hard_numbers(3, 200) {
        let Ok(nearest) = value::<f64>(&number) else { continue };
        assert_eq!((f64::from_nearest(nearest), i64::from_nearest(nearest)), (Some(nearest), None));
        match f32::from_nearest(nearest) {
            Some(single) => {
                assert_eq!(Ok(single.to_bits()), value(&number).map(f32::to_bits), "{number}");
                taken += 1;
            }
            None => declined += 1,
        }
    }
    assert!(taken > 20 && declined > 20, "{taken} and {declined}");
}

#[test]
fn a_digit_far_behind_a_tie_breaks_it() {
    for tail in ["", "1", "10", "100000"] {
        assert_like_std::<f64>(&format!("9007199254740993.{}{tail}", "0".repeat(800)));
        assert_like_std::<f32>(&format!("16777217.{}{tail}", "0".repeat(800)));
    }
}
