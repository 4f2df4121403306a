//! What is written reads back exactly.

use std::convert::Infallible;

use fastrand::Rng;
use sparsely_core::mtx::{self, Event, Field, Header, Mismatch, WriteError, Writer};
use sparsely_core::{Complex, Entry, Number, Symmetry, Value};

use crate::{EXPAND, PLAIN, entries};

fn write<T: Value>(
    header: Header,
    comment: &str,
    entries: &[(u64, u64, T)],
) -> Result<String, WriteError<Infallible>> {
    let mut text = Vec::new();
    let mut writer = Writer::new(header, |bytes| {
        text.extend_from_slice(bytes);
        Ok(())
    })?;
    writer.comment(comment.as_bytes())?;
    for &(row, col, value) in entries {
        writer.entry(Entry { row: row - 1, col: col - 1, value })?;
    }
    writer.finish()?;
    Ok(String::from_utf8(text).unwrap())
}

fn assert_values_survive<T: Value>(values: impl Iterator<Item = T>) {
    let written: Vec<_> = values.zip(1..).map(|(value, row)| (row, 1, value)).collect();
    let header =
        Header::array(Field::of::<T>(), Symmetry::General, (written.len() as u64, 1)).unwrap();
    let read = entries::<T>(write(header, "", &written).unwrap(), PLAIN).unwrap();
    // `Debug` tells the zeros apart and lets NaN equal itself.
    assert_eq!(format!("{read:?}"), format!("{written:?}"));
}

#[test]
fn a_large_whole_float_survives_as_a_number() {
    let header = Header::array(Field::Real, Symmetry::General, (1, 1)).unwrap();
    let text = |real: f64| write(header, "", &[(1, 1, Number::from(real))]).unwrap();
    assert!(text(-9.999999956174026e17).ends_with("\n-999999995617402624\n"));
    for power in (50..70).map(|exponent| (1u128 << exponent) as f64) {
        for real in [power.next_down(), power, power.next_up(), power * -1.234] {
            assert_eq!(entries(text(real), PLAIN).unwrap(), [(1, 1, Number::from(real))]);
        }
    }
}

#[test]
fn values_of_every_type_survive() {
    let mut rng = Rng::with_seed(3);
    let bits: Vec<u64> =
        (0..3000).map(|_| rng.u64(..).rotate_left(rng.u32(..64)) >> rng.u32(..3).pow(5)).collect();
    let bits = || bits.iter().copied();
    let edges =
        [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324, 1e15, 1e16];
    assert_values_survive(bits().map(f64::from_bits).chain(edges));
    assert_values_survive(bits().map(|bits| f32::from_bits(bits as u32)));
    assert_values_survive(
        bits().map(|bits| Complex::new(f64::from_bits(bits), f64::from_bits(!bits))),
    );
    assert_values_survive(
        (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]).chain(bits()),
    );
    assert_values_survive(bits().map(|bits| bits as i64 >> (bits % 64)).chain([i64::MIN]));
    assert_values_survive(i8::MIN..=i8::MAX);
    assert_values_survive(bits().map(Number::from));
}

#[test]
fn files_of_every_kind_survive() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..400 {
        let text = sparsely_texts::file(&mut rng, 20);
        let header = mtx::parse::<Complex<f64>>(&text, PLAIN).find_map(|event| match event {
            Ok(Event::Header(header)) => Some(header),
            _ => None,
        });
        let (header, stored) = (header.unwrap(), entries::<Complex<f64>>(&text, PLAIN).unwrap());
        if stored.iter().any(|entry| header.field().widened_for(entry.2) != header.field()) {
            continue;
        }
        let whole = |text: &[u8]| {
            let mut all = entries::<Complex<f64>>(text, EXPAND.trust_symmetry(true)).unwrap();
            all.sort_by_key(|&(row, col, _)| (row, col));
            all
        };
        assert_eq!(whole(write(header, "", &stored).unwrap().as_bytes()), whole(&text));
    }
}

#[test]
fn the_text_is_standard_and_short() {
    let header = Header::coordinate(Field::Real, Symmetry::Hermitian, (3, 3), 3).unwrap();
    let text = write(header, " one\r\n\n2 2 2\rlast", &[(1, 1, 2.0), (1, 3, 0.1), (3, 2, -1e-7)]);
    let expected = "%%MatrixMarket matrix coordinate real symmetric\n% one\n%\n%2 2 2\n%last\n\
        3 3 3\n1 1 2\n3 1 0.1\n3 2 -1e-7\n";
    assert_eq!(text.unwrap(), expected);
}

#[test]
fn data_must_fit_its_header() {
    let fault = |header: Result<_, _>, entries: &[(u64, u64, f64)]| match write(
        header.unwrap(),
        "",
        entries,
    ) {
        Err(WriteError::Mismatch { mismatch, .. }) => mismatch,
        other => panic!("{other:?}"),
    };
    let sparse = |field, symmetry| Header::coordinate(field, symmetry, (2, 2), 1);
    let real = sparse(Field::Real, Symmetry::General);
    assert_eq!(fault(real, &[]), Mismatch::Count);
    assert_eq!(fault(real, &[(1, 1, 1.0); 2]), Mismatch::Count);
    assert_eq!(fault(real, &[(1, 3, 1.0)]), Mismatch::Position);
    assert_eq!(
        fault(Header::array(Field::Real, Symmetry::General, (2, 1)), &[(2, 1, 1.0)]),
        Mismatch::Position
    );
    assert_eq!(fault(sparse(Field::Integer, Symmetry::General), &[(1, 1, 0.5)]), Mismatch::Field);
    assert_eq!(fault(sparse(Field::Pattern, Symmetry::General), &[(1, 1, 2.0)]), Mismatch::Field);
    assert_eq!(
        fault(sparse(Field::Real, Symmetry::SkewSymmetric), &[(1, 1, 2.0)]),
        Mismatch::Symmetry
    );
}
