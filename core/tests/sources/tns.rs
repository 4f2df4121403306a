use sparsely_core::mtx::{Cause as Shared, Error, Field};
use sparsely_core::tns::{Cause, Event, Form, ParseOptions, Parser, Writer};
use sparsely_core::{Complex, FixedVec, Value};

type Tensor<T> = (Vec<u64>, Vec<(Vec<u64>, T)>);

fn parse<T: Value>(text: &[u8], chunk: usize) -> Result<(Tensor<T>, Form, Field), Error> {
    let mut parser = Parser::<T, FixedVec<u64, 9>>::new(ParseOptions::new());
    let (mut entries, mut chunks, mut rest) = (Vec::new(), text.chunks(chunk), Some(&[][..]));
    loop {
        let event = match &mut rest {
            Some(rest) => parser.feed(rest)?,
            None => parser.finish()?,
        };
        match event {
            Some(Event::Entry(value)) => entries.push((parser.coordinates().to_vec(), value)),
            Some(_) => {}
            None if rest.is_some() => rest = chunks.next(),
            None => return Ok(((parser.shape().to_vec(), entries), parser.form(), parser.field())),
        }
    }
}

fn write<T: Value>(form: Form, (shape, entries): &Tensor<T>) -> Vec<u8> {
    let mut text = Vec::new();
    let sink = |bytes: &[u8]| std::io::Write::write_all(&mut text, bytes);
    let mut writer = Writer::new(form, shape, entries.len() as u64, b" a\r\nb", sink).unwrap();
    entries.iter().for_each(|(at, value)| writer.entry(at, *value).unwrap());
    writer.finish().unwrap();
    text
}

#[test]
fn both_forms_read() {
    let entries = vec![(vec![0, 1, 2], 1.5), (vec![3, 0, 0], 200.0)];
    let plain = parse(b"\xEF\xBB\xBF# c\r\n1 2 3 1.5 # d\r\n\r\n4\t1 1 2D+02", 99).unwrap();
    assert_eq!(plain, ((vec![4, 2, 3], entries.clone()), Form::Plain, Field::Real));
    let extended = parse(b"3 2\n# c\n5 5 5\n1 2 3 1.5\n4 1 1 200\n\x1A", 99).unwrap();
    assert_eq!(extended, ((vec![5, 5, 5], entries), Form::Extended, Field::Real));
    assert_eq!(parse::<u8>(b"1 1 7\n", 99).unwrap().2, Field::Integer);
}

#[test]
fn what_is_written_reads_back_in_any_chunks() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let shape: Vec<_> =
            (0..rng.usize(1..9)).map(|_| rng.u64(1..) >> rng.u32(..64) | 1).collect();
        let mut entries = vec![(shape.iter().map(|size| size - 1).collect(), 3.0)];
        for _ in 0..rng.usize(..6) {
            entries.push((shape.iter().map(|&size| rng.u64(..size)).collect(), rng.f64() - 0.5));
        }
        let complex =
            entries.iter().map(|(at, re): &(Vec<_>, _)| (at.clone(), Complex::new(*re, 1.0)));
        let (complex, real) = ((shape.clone(), complex.collect()), (shape, entries));
        for form in [Form::Plain, Form::Extended] {
            assert_eq!(parse(&write(form, &real), rng.usize(1..20)).unwrap().0, real);
        }
        assert_eq!(parse(&write(Form::Extended, &complex), rng.usize(1..20)).unwrap().0, complex);
    }
}

#[test]
fn faults_have_a_place_and_a_cause() {
    let tensor = Shared::Tensor;
    let cases = [
        ("# only\n", "2:1", tensor(Cause::Empty)),
        ("7\n", "1:1", tensor(Cause::FieldCount { expected: 2, found: 1 })),
        ("2 1\n", "2:1", Shared::NoSize),
        ("3 1\n4 4\n", "2:1", tensor(Cause::SizeCount { rank: 3, found: 2 })),
        ("2 1\n4 -4\n", "2:3", Shared::NotASize),
        ("2 1\n4 4\n1 5 1\n", "3:3", tensor(Cause::Outside { limit: 4 })),
        ("2 1\n4 4\n1 0 1\n", "3:3", Shared::ZeroIndex),
        ("2 2\n4 4\n1 1 1\n", "4:1", Shared::TooFewEntries { declared: 2, found: 1 }),
        ("1 1\n4\n1 1\n2 2\n3 3\n", "4:1", Shared::TooManyEntries { declared: 1, found: 3 }),
        ("1 1\n4\n1 1 2\n", "3:1", Shared::ComplexForReal { target: "f64" }),
        ("1 1 1\n2 2\n", "2:1", tensor(Cause::FieldCount { expected: 3, found: 2 })),
        ("1 1 1\n2 2 2 2\n", "2:1", tensor(Cause::FieldCount { expected: 3, found: 4 })),
        ("1 1.5 1\n", "1:3", Shared::FractionalIndex),
        ("1 1 2,5\n", "1:5", Shared::NotANumber),
        ("1 1 1\n# cu%%MatrixMarket matrix\n2 2 1\n", "2:1", Shared::SecondBanner),
        ("1 1 1\n\0\0", "2:1", Shared::EarlyPadding),
        ("1 1 1 1 1 1 1 1 1 1 1\n", "1:1", tensor(Cause::RankTooHigh)),
    ];
    for (text, place, cause) in cases {
        for chunk in [1, 99] {
            let error = parse::<f64>(text.as_bytes(), chunk).unwrap_err();
            assert_eq!(
                (error.place().to_string(), error.cause()),
                (place.into(), cause),
                "{text:?}"
            );
        }
    }
}

#[test]
fn an_extended_file_cut_before_its_last_value_is_refused() {
    let text = b"3 2\n4 5 6\n1 2 3 1.5\n4 1 1 2";
    assert!((0..text.len()).all(|len| parse::<f64>(&text[..len], 99).is_err()));
}
