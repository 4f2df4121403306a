//! Threads and vector instructions change nothing.

use std::io::Write;
use std::str::FromStr;

use fastrand::Rng;
use sparsely_agree::{Choices, EVERY_PATH, assert_readers_agree, assert_round_trip};
use sparsely_std::{Complex, CooVec, DenseVec, Number, ReadOptions, Reader, Value};
use sparsely_std::{Entry, Settings, Symmetry, WriteOptions, mtx};
use sparsely_texts::damage;

use crate::{file, load_with};

#[test]
fn small_files_read_as_core_reads_them() {
    let mut rng = Rng::with_seed(5);
    let mut read = 0;
    for round in 0..1200 {
        let mut text = sparsely_texts::file(&mut rng, 40);
        (0..round % 3).for_each(|_| damage(&mut rng, &mut text));
        let choices = Choices(if rng.bool() { 0 } else { rng.u8(..) });
        read += usize::from(match round % 4 {
            0 => assert_readers_agree::<f32, u32>(&text, choices, 7),
            1 => assert_readers_agree::<Number, i32>(&text, choices, 7),
            2 => assert_readers_agree::<i16, u16>(&text, choices, 7),
            _ => assert_readers_agree::<Complex<f64>, u64>(&text, choices, 7),
        });
    }
    assert!(
        (200..1000).contains(&read),
        "both outcomes should be common, but {read} files were read"
    );
}

#[test]
fn files_of_many_blocks_read_as_core_reads_them() {
    let mut rng = Rng::with_seed(6);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    for round in 0..6 {
        let mut text = sparsely_texts::file(&mut rng, 25_000);
        (0..round % 2).for_each(|_| damage(&mut rng, &mut text));
        assert_readers_agree::<Complex<f64>, u64>(&text, Choices(0), 4099);

        // A file is cut into blocks at other places than a stream.
        std::fs::write(&path, &text).unwrap();
        let outcome = |reader: Result<Reader<'_>, _>| {
            let loaded = reader.and_then(Reader::load::<CooVec<Complex<f64>, u64>>);
            loaded
                .map(|matrix| format!("{matrix:?}"))
                .map_err(|error| (error.kind().to_string(), error.place()))
        };
        let expected = outcome(Reader::new(&text[..], ReadOptions::new(), &EVERY_PATH[0]));
        let threaded = EVERY_PATH.last().unwrap();
        assert!(
            outcome(Reader::open(&path, ReadOptions::new(), threaded)) == expected,
            "round {round}"
        );
    }
}

/// A file goes straight into the result while that has room.
#[test]
fn a_long_file_reads_as_a_stream_does() {
    const ENTRIES: usize = 80_000;
    let line = |at: usize| format!("{} {} {}.5\n", at / 9 + at % 9 + 1, at / 9 + 1, at % 1000);
    let (folder, settings) = (tempfile::tempdir().unwrap(), Settings::new().threads(1));
    let path = folder.path().join("a.mtx");
    for (symmetry, declared, odd_line, is_valid) in [
        ("general", ENTRIES, "% a comment\n", true),
        ("symmetric", ENTRIES + 1, "9999 1 1.00000000000000000000000000000000001\r", true),
        ("general", ENTRIES + 1, "1 1 one\n", false),
        ("general", ENTRIES + 1, "", false),
        ("symmetric", ENTRIES / 2, "", false),
    ] {
        let [head, tail] = [0..20_000, 20_000..ENTRIES].map(|at| String::from_iter(at.map(line)));
        let rest = format!("9999 9999 {declared}\n{head}{odd_line}{tail}");
        let text = file(&format!("coordinate real {symmetry}"), &rest);
        std::fs::write(&path, &text).unwrap();
        let outcome = |reader: Result<Reader<'_>, _>| {
            let loaded = reader.and_then(Reader::load::<CooVec<f64>>);
            loaded.map_err(|error| (error.kind().to_string(), error.place()))
        };
        let expected = outcome(Reader::new(text.as_bytes(), ReadOptions::new(), &settings));
        assert_eq!(expected.is_ok(), is_valid, "{odd_line:?}");
        for threads in [1, 2, 5] {
            let settings = Settings::new().threads(threads);
            let found = outcome(Reader::open(&path, ReadOptions::new(), &settings));
            assert!(found == expected, "{symmetry}, {declared} entries, {odd_line:?}, {threads}");
        }
    }
}

#[test]
fn a_second_file_is_refused_on_every_path() {
    // The seam of two blocks falls inside the second banner for some of these counts.
    for lines in [21_843, 21_844, 21_845].into_iter().chain([1, 50_000]) {
        for cut in ["", "1 1 1 ", "% cu"] {
            let second = file("coordinate real general", "2 2 1\n1 2 5\n");
            let count = lines + 2 + usize::from(cut.starts_with('1'));
            let rest = format!("2 2 {count}\n{}{cut}{second}", "1 1 1\n".repeat(lines));
            let text = file("coordinate real general", &rest);
            assert!(!assert_readers_agree::<f64, u32>(text.as_bytes(), Choices(0), 5));
        }
    }
}

#[test]
fn every_path_collects_the_same_comments() {
    let lines: String = (0..20_000).map(|at| format!("1 1 1 50% x %{at}\r\n")).collect();
    let text = file("coordinate real general % a", &format!("1 1 20000\n{lines}%end"));
    let expected: String = (0..20_000).map(|at| format!("{at}\n")).collect();
    let options = ReadOptions::new().keep_comments(true).ignore_extra_columns(true);
    for settings in &*EVERY_PATH {
        let mut reader = Reader::new(text.as_bytes(), options, settings).unwrap();
        let comments = reader.take_comments();
        reader.check().unwrap();
        assert!(comments.into_bytes() == format!(" a\n{expected}end\n").as_bytes(), "{settings:?}");
    }
}

fn assert_like_std<T: Value + FromStr + Into<f64>>() {
    let parse = |number: &String| number.parse::<T>().ok().unwrap().into();
    let mut numbers = sparsely_texts::hard_numbers(7, 4000);
    numbers.retain(|number| parse(number).is_finite());
    let text =
        file("array real general", &format!("{} 1\n{}\n", numbers.len(), numbers.join("\n")));
    for settings in &*EVERY_PATH {
        let read: DenseVec<T> = load_with(&text, ReadOptions::new(), settings).unwrap();
        assert_eq!(read.values().len(), numbers.len());
        for (number, &value) in numbers.iter().zip(read.values()) {
            assert_eq!(
                value.into().to_bits(),
                parse(number).to_bits(),
                "{number} with {settings:?}"
            );
        }
    }
}

#[test]
fn every_float_path_matches_the_standard_library() {
    assert_like_std::<f64>();
    assert_like_std::<f32>();
}

#[test]
fn no_path_takes_a_word_that_the_grammar_refuses() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..3000 {
        let word: String = (0..rng.usize(1..8))
            .map(|_| char::from(rng.choice(*b"01199..++--eEDf/:,").unwrap()))
            .collect();
        let line = if rng.u8(..4) == 0 { format!("{word} 1 1") } else { format!("1 1 {word}") };
        let text = file("coordinate real general", &format!("9999 9 3\n1 1 1\n{line}\n2 2 2\n"));
        assert_readers_agree::<f32, u32>(text.as_bytes(), Choices(0), 64);
    }
}

#[test]
fn every_spacing_reads_as_core_reads_it() {
    const GAPS: [&str; 12] =
        ["", " ", "\t", "  ", " \t ", "          ", "\r", "\n", " \n", "\x0C", "\0", "\u{A0}"];
    let mut rng = Rng::with_seed(11);
    for _ in 0..1500 {
        let mut gap = |usual| if rng.u8(..4) == 0 { GAPS[rng.usize(..GAPS.len())] } else { usual };
        let line = [gap(""), "12345678", gap(" "), "2", gap(" "), "-1e5", gap("")].concat();
        let rest = format!("123456789 9 3\n1 1 1\n{line}\n2 2 2\n");
        let text = file("coordinate real general", &rest);
        assert_readers_agree::<f32, u32>(text.as_bytes(), Choices(0), 64);
    }
}

#[test]
fn saved_text_is_that_of_the_plain_writer() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..150 {
        let text = sparsely_texts::file(&mut rng, 400);
        let reader =
            Reader::new(&text[..], ReadOptions::new().expand(false), &EVERY_PATH[0]).unwrap();
        let (field, symmetry) = (reader.header().field(), reader.header().symmetry());
        let Ok(matrix) = reader.load::<CooVec<Complex<f64>, u64>>() else { continue };
        for settings in &*EVERY_PATH {
            let (mut saved, mut expected) = (Vec::new(), Vec::new());
            let options = WriteOptions::new().field(field).symmetry(symmetry);
            if options.save_to(&mut saved, &matrix, settings).is_err() {
                assert_ne!(symmetry, Symmetry::General, "only a pair on both sides is refused");
                break;
            }
            let header = Reader::new(&saved[..], ReadOptions::new(), settings).unwrap().header();
            let mut writer = mtx::Writer::new(header, |bytes| expected.write_all(bytes)).unwrap();
            for Entry { row, col, value } in matrix.entries() {
                writer.entry(Entry { row: row as u64, col: col as u64, value }).unwrap();
            }
            writer.finish().unwrap();
            assert_eq!(str::from_utf8(&saved), str::from_utf8(&expected));
        }
    }
}

#[test]
fn what_loads_saves_and_loads_again() {
    let mut rng = Rng::with_seed(9);
    for round in 0..200 {
        let text = sparsely_texts::file(&mut rng, if round < 3 { 20_000 } else { 30 });
        assert_round_trip::<Complex<f64>>(&text);
        assert_round_trip::<Number>(&text);
    }
}
