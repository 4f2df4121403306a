//! Where chunks are cut changes nothing.

use fastrand::Rng;
use sparsely_core::Complex;
use sparsely_core::mtx::{self, Error, Event, ParseOptions, Parser};

use crate::EXPAND;

const OPTIONS: ParseOptions = EXPAND.trust_symmetry(true);

/// Comments run together, and all else is spelt out, so that NaN equals itself.
fn record(log: &mut Vec<u8>, event: Result<Event<'_, Complex<f32>>, Error>) {
    match event {
        Ok(Event::Comment(piece)) => log.extend(piece),
        other => log.extend(format!("{other:?}").bytes()),
    }
}

fn assert_chunks_agree(text: &[u8], sizes: [usize; 2]) {
    let mut whole = Vec::new();
    mtx::parse(text, OPTIONS).for_each(|event| record(&mut whole, event));
    for size in sizes {
        let (mut parser, mut cut) = (Parser::<_>::new(OPTIONS), Vec::new());
        for chunk in text.chunks(size) {
            parser.feed(chunk).for_each(|event| record(&mut cut, event));
        }
        parser.finish().for_each(|event| record(&mut cut, event));
        assert!(cut == whole, "chunks of {size}: {}", text.escape_ascii());
    }
}

#[test]
fn the_seeds_of_the_fuzzers_do_not_depend_on_chunks() {
    // A seed of `read` starts with two bytes of options.
    for (target, skipped) in [("read", 2), ("round_trip", 0)] {
        let folder = format!("{}/../fuzz/seeds/{target}", env!("CARGO_MANIFEST_DIR"));
        for seed in std::fs::read_dir(folder).unwrap() {
            let seed = std::fs::read(seed.unwrap().path()).unwrap();
            assert_chunks_agree(seed.get(skipped..).unwrap_or_default(), [1, 7]);
        }
    }
}

#[test]
fn events_and_the_first_error_do_not_depend_on_chunks() {
    let mut rng = Rng::with_seed(2);
    let mut refused = 0;
    for round in 0..1500 {
        let mut text = sparsely_texts::file(&mut rng, 12);
        assert_eq!(
            crate::entries::<Complex<f32>>(&text, OPTIONS).err(),
            None,
            "{}",
            text.escape_ascii()
        );
        for _ in 0..round % 3 {
            sparsely_texts::damage(&mut rng, &mut text);
        }
        refused += usize::from(crate::entries::<Complex<f32>>(&text, OPTIONS).is_err());
        assert_chunks_agree(&text, [1, rng.usize(2..40)]);
    }
    assert!(refused > 500, "the damage should reach the errors");
}

#[test]
fn a_chunk_can_be_left_and_taken_up_again() {
    let text = crate::file("array real general", "2 1\n5\n6\n");
    let (mut parser, mut rest, mut values) = (Parser::<u8>::new(OPTIONS), text.as_bytes(), vec![]);
    while !rest.is_empty() {
        let mut events = parser.feed(rest);
        if let Some(Ok(Event::Entry(entry))) = events.next() {
            values.push(entry.value);
        }
        rest = events.rest();
    }
    assert_eq!((values, parser.finish().next()), (vec![5, 6], None));
}
