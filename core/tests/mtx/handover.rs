//! How a faster reader takes whole lines off a parser's hands.

use sparsely_core::internal::{Handover, Tally};
use sparsely_core::mtx::{Cause, Event, ParseOptions, Parser};
use sparsely_core::{Complex, Entry, Value};

use crate::{EXPAND, PLAIN, file};

type C = Complex<f64>;

/// A parser that has read as far as the end of `rest`.
fn after(kind: &str, rest: &str, options: ParseOptions) -> Parser<C> {
    let mut parser = Parser::new(options);
    assert!(parser.feed(file(kind, rest).as_bytes()).all(|event| event.is_ok()));
    parser
}

/// What a fork makes of `lines`.
fn tally(parser: &Parser<C>, lines: &str) -> Tally {
    let mut fork = parser.fork();
    assert!(fork.feed(lines.as_bytes()).all(|event| event.is_ok()));
    fork.tally()
}

fn next_entry<T: Value>(parser: &mut Parser<T>, line: &str) -> Entry<T, u64> {
    match parser.feed(line.as_bytes()).next() {
        Some(Ok(Event::Entry(entry))) => entry,
        other => panic!("{other:?}"),
    }
}

#[test]
fn absorbed_lines_count_as_if_they_were_fed() {
    let mut parser = after("coordinate real general", "3 3 4\n1 1 1\n", PLAIN);
    let lines = tally(&parser, "2 2 2\n\n% note\n3 3 3\n");
    assert_eq!(lines, Tally { lines: 4, entries: 2, ..Tally::default() });
    assert!(parser.absorb(lines));
    let error = parser.finish().next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "8:1: the file ends after 3 of its 4 entries");
}

#[test]
fn an_array_goes_on_at_the_right_position() {
    for (symmetry, position) in
        [("general", (0, 1)), ("symmetric", (1, 1)), ("skew-symmetric", (3, 1))]
    {
        let mut parser = after(&format!("array real {symmetry}"), "4 4\n", PLAIN);
        assert!(parser.absorb(tally(&parser, "1\n2\n3\n4\n")));
        let Entry { row, col, .. } = next_entry(&mut parser, "5\n");
        assert_eq!((row, col), position, "{symmetry}");
    }
}

#[test]
fn lines_with_something_to_report_are_not_absorbed() {
    for (kind, before, lines) in [
        ("coordinate real general", "3 3 2\n1 1 1\n", "2 2 2\n3 3 3\n"),
        ("coordinate real general", "3 3 2\n1 1", "2 2 2\n"),
        ("coordinate real general", "3 3 2\r", "2 2 2\n"),
        ("coordinate real symmetric", "3 3 2\n2 1 1\n", "1 3 1\n"),
        ("coordinate complex hermitian", "3 3 2\n", "1 1 1 1\n"),
        ("array complex hermitian", "2 2\n", "1 0\n"),
    ] {
        let mut parser = after(kind, before, EXPAND);
        let untouched = format!("{parser:?}");
        assert!(!parser.absorb(tally(&parser, lines)), "{kind} {before:?}");
        assert_eq!(format!("{parser:?}"), untouched);
    }
    let mut early = Parser::<C>::new(PLAIN);
    assert!(!early.absorb(early.tally()));

    // A warning is given once.
    let mut warned = after("coordinate complex hermitian", "3 3 2\n1 1 1 1\n", EXPAND);
    assert!(warned.absorb(tally(&warned, "2 2 1 1\n")));
}

#[test]
fn a_fork_takes_no_byte_order_mark() {
    let mut fork = after("array real general", "2 2\n", PLAIN).fork();
    let error = fork.feed("\u{FEFF}1\n".as_bytes()).next().unwrap().unwrap_err();
    assert_eq!(error.cause(), Cause::NotANumber);
}

#[test]
fn the_value_type_can_be_chosen_after_the_header() {
    let mut parser = after("coordinate integer general", "2 2 1\n", PLAIN).retyped(PLAIN).unwrap();
    assert_eq!(next_entry(&mut parser, "2 1 -7\n"), Entry { row: 1, col: 0, value: -7i8 });
    assert_eq!((parser.place().line, parser.header().unwrap().shape()), (4, (2, 2)));

    let complex = after("array complex general", "1 1\n", PLAIN).retyped::<f32>(PLAIN);
    assert_eq!(complex.unwrap_err().cause(), Cause::ComplexForReal { target: "f32" });
}
