//! Several files on one link.

use embedded_io::ErrorKind;
use sparsely_core::CooFixed;
use sparsely_core::io_0_7::{Link, ReadError};
use sparsely_core::mtx::{Cause, Lookalike, ParseOptions, Place};

use crate::io::{Uart, block_on};

const FIRST: &str = "%%MatrixMarket matrix coordinate real symmetric\n% A remark.\n\
    3 3 2 \n1 1 0.25\n3 1 -2.5e-1 \n";
const SECOND: &str = "%%MatrixMarket matrix array integer general more\r\n2 1\r\n7\r\n8\r\n";
const GENERAL: &str = "%%MatrixMarket matrix coordinate real general\n";

type Loaded = Result<Vec<f32>, ReadError<ErrorKind>>;

/// Every load until the link falls silent, both ways.
fn loads<const BUFFER: usize>(text: &str, step: usize) -> Vec<Loaded> {
    let link = || Link::<_, f32, BUFFER>::new(Uart::new(text, step), ParseOptions::new());
    let (mut blocking, mut waiting, mut loads) = (link(), link(), Vec::new());
    let [mut coo, mut again] = [CooFixed::<f32, u16, 3>::EMPTY; 2];
    loop {
        let outcome = blocking.load(&mut coo);
        assert_eq!((&block_on(waiting.load_async(&mut again)), &again), (&outcome, &coo));
        match outcome {
            Err(ReadError::Source(_)) => return loads,
            outcome => loads.push(outcome.map(|_| coo.values().to_vec())),
        }
    }
}

fn first() -> Loaded {
    Ok(vec![0.25, -0.25, -0.25])
}

fn second() -> Loaded {
    Ok(vec![7.0, 8.0])
}

#[test]
fn no_byte_is_lost_between_files() {
    let text = [FIRST, SECOND, "\n% Idle.\n", FIRST, FIRST, SECOND].concat();
    let expected = [first(), second(), first(), first(), second()];
    assert_eq!(loads::<1>(&text, 1), expected);
    for step in 1..=text.len() {
        assert_eq!(loads::<16>(&text, step), expected);
        assert_eq!(loads::<512>(&text, step), expected);
    }
}

#[test]
fn a_file_cut_anywhere_is_one_error_and_spares_the_next() {
    for cut in 1..FIRST.len() {
        let text = [&FIRST[..cut], SECOND, FIRST].concat();
        for step in [1, 2, 3, 7, 16, 61, 512] {
            let loads = loads::<512>(&text, step);
            let (errors, rest) = loads.split_at(usize::from(cut >= "%%MatrixMarket".len()));
            assert!(errors.iter().all(|load| matches!(load, Err(ReadError::Parse(_)))), "{cut}");
            assert_eq!(rest, [second(), first()], "{cut}");
        }
    }
}

#[test]
fn a_link_can_be_joined_anywhere() {
    for start in 2..FIRST.len() {
        let loads = loads::<16>(&[&FIRST[start..], SECOND].concat(), 5);
        assert!(matches!(&loads[..], [last] | [Err(_), last] if *last == second()), "{start}");
    }
}

#[test]
fn each_kind_of_bad_file_is_passed_over() {
    let overlong = format!("1 1 1\n1 1 {}", "1".repeat(60));
    let bad = ["2 2 2\n1 1 x\n2 2 1\n", "1 70000 1\n1 1 1\n", &overlong, "1 1 4\n"];
    let text = bad.map(|rest| [GENERAL, rest].concat()).concat() + &"1 1 1\n".repeat(5) + SECOND;
    for step in 1..=16 {
        let [typo, wide, long, large, surplus, good] = loads::<16>(&text, step).try_into().unwrap();
        let fault = |load| match load {
            Err(ReadError::Parse(error)) => (error.cause(), error.place()),
            other => panic!("{other:?}"),
        };
        assert_eq!(fault(typo), (Cause::NotANumber, Place { line: 3, column: 5 }));
        assert_eq!(wide, Err(ReadError::IndexOverflow { shape: (1, 70_000) }));
        assert_eq!(fault(long), (Cause::TooLong { limit: 64 }, Place { line: 3, column: 5 }));
        assert_eq!(large, Err(ReadError::Capacity { needed: 4 }));
        assert_eq!(fault(surplus), (Cause::NoBanner(Lookalike::Text), Place::START));
        assert_eq!(good, second());
    }
}

#[test]
fn a_timeout_anywhere_loses_nothing() {
    for cut in 0..FIRST.len() {
        let mut link = Link::<_, f32>::new(Uart::new(&FIRST[..cut], 7), ParseOptions::new());
        let mut coo = CooFixed::<f32, u16, 3>::EMPTY;
        assert_eq!(link.load(&mut coo), Err(ReadError::Source(ErrorKind::TimedOut)));
        link.source_mut().bytes.extend(FIRST[cut..].bytes());
        assert_eq!(link.load(&mut coo).map(|_| coo.values().to_vec()), first());
    }
}

#[test]
fn the_end_of_the_source_ends_the_last_file() {
    let mut coo = CooFixed::<f32, u16, 3>::EMPTY;
    for (text, is_whole) in [(FIRST.trim_end(), true), (GENERAL, false)] {
        let mut link = Link::<_, f32>::new(text.as_bytes(), ParseOptions::new());
        assert_eq!(link.load(&mut coo).is_ok(), is_whole);
        assert_eq!([link.load(&mut coo), link.load(&mut coo)], [const { Err(ReadError::End) }; 2]);
    }
}
