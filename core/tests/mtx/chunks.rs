//! Where chunks are cut changes nothing.

use fastrand::Rng;
use sparsely_core::Complex;
use sparsely_core::mtx::{self, Error, Event, Parser};

use crate::EXPAND;

/// Comments run together, and all else is spelt out, so that NaN equals itself.
fn record(log: &mut Vec<u8>, event: Result<Event<'_, Complex<f32>>, Error>) {
    match event {
        Ok(Event::Comment(piece)) => log.extend(piece),
        other => log.extend(format!("{other:?}").bytes()),
    }
}

#[test]
fn events_and_the_first_error_do_not_depend_on_chunks() {
    let mut rng = Rng::with_seed(2);
    let options = EXPAND.trust_symmetry(true);
    let mut refused = 0;
    for round in 0..1500 {
        let mut text = sparsely_texts::file(&mut rng, 12);
        assert_eq!(
            crate::entries::<Complex<f32>>(&text, options).err(),
            None,
            "{}",
            text.escape_ascii()
        );
        for _ in 0..round % 3 {
            sparsely_texts::damage(&mut rng, &mut text);
        }
        refused += usize::from(crate::entries::<Complex<f32>>(&text, options).is_err());

        let mut whole = Vec::new();
        mtx::parse(&text, options).for_each(|event| record(&mut whole, event));
        for size in [1, rng.usize(2..40)] {
            let (mut parser, mut cut) = (Parser::<_>::new(options), Vec::new());
            for chunk in text.chunks(size) {
                parser.feed(chunk).for_each(|event| record(&mut cut, event));
            }
            parser.finish().for_each(|event| record(&mut cut, event));
            assert!(cut == whole, "chunks of {size}: {}", text.escape_ascii());
        }
    }
    assert!(refused > 500, "the damage should reach the errors");
}
