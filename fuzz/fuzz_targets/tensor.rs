//! FROSTT text: chunks change nothing, and what parses saves as text that loads the same.
//!
//! The first byte chooses the size of a chunk, and whether the file is taken to be plain.

#![no_main]

use sparsely_std::tns::{Event, ParseOptions, Parser, Tensor};
use sparsely_std::{Complex, ReadOptions, Reader, Settings, WriteOptions, mtx};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, text @ ..] = data else { return };
    let (plain, chunk) = (choice & 1 == 1, usize::from(choice >> 1) + 1);
    let whole = parse(text, usize::MAX, plain);
    // NaN differs from itself, but prints the same.
    assert_eq!(format!("{whole:?}"), format!("{:?}", parse(text, chunk, plain)));

    let settings = Settings::new().threads(1);
    let load =
        |text, options| Reader::new(text, options, &settings)?.load::<Tensor<Complex<f64>>>();
    let loaded = load(text, ReadOptions::new().plain_tensor(plain));
    let Ok(tensor) = whole else { return };
    // Only a zero byte tells rocALUTION's first line from a comment.
    if plain && !(text.starts_with(b"#rocALUTION") && text.contains(&0)) {
        assert_eq!(format!("{:?}", loaded.unwrap()), format!("{tensor:?}"));
    }
    let mut saved = Vec::new();
    WriteOptions::new().save_to(&mut saved, &tensor, &settings).unwrap();
    assert_eq!(format!("{:?}", load(&saved, ReadOptions::new()).unwrap()), format!("{tensor:?}"));
});

fn parse(text: &[u8], chunk: usize, plain: bool) -> Result<Tensor<Complex<f64>>, mtx::Error> {
    let mut parser = Parser::<_, Vec<u64>>::new(ParseOptions::new().plain(plain));
    let (mut coordinates, mut values) = (Vec::new(), Vec::new());
    let (mut chunks, mut rest) = (text.chunks(chunk), Some(&[][..]));
    loop {
        let event = match &mut rest {
            Some(rest) => parser.feed(rest)?,
            None => parser.finish()?,
        };
        match event {
            Some(Event::Entry(value)) => {
                coordinates.extend_from_slice(parser.coordinates());
                values.push(value);
            }
            Some(_) => {}
            None if rest.is_some() => rest = chunks.next(),
            None => return Ok(Tensor::new(parser.shape().to_vec(), coordinates, values).unwrap()),
        }
    }
}
