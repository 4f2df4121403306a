//! Files that each release wrote, which every later one must read. They are never written anew.

use std::fs;

use crate::Folder;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released");

/// What the files whose names start with a word hold: the field, the size line and the entries.
fn content(word: &str) -> (&'static str, &'static str) {
    match word {
        "real" => ("real", "3 4 5; 1 1 1.5; 1 4 -2e-300; 2 2 0.1; 3 1 4e22; 3 3 -7"),
        "square" => ("real", "3 3 5; 1 1 1.5; 1 3 -2; 2 2 0.25; 3 1 4; 3 3 -7"),
        "complex" => ("complex", "2 3 3; 1 1 1.5 -1; 1 3 0 0.1; 2 2 -7 2e-300"),
        "integer" => ("integer", "2 2 2; 1 2 9007199254740993; 2 1 -3"),
        "pattern" => ("pattern", "2 2 3; 1 1; 1 2; 2 1"),
        "skew" => ("real", "2 2 2; 1 2 -0.5; 2 1 0.5"),
        "hermitian" => ("complex", "2 2 3; 1 1 3 0; 1 2 1 2; 2 1 1 -2"),
        "array" => ("real", "2 3 5; 1 1 1.5; 1 2 -0.1; 1 3 5; 2 2 4; 2 3 6"),
        "whole" => ("real", "2 2 2; 1 2 9007199254740994; 2 1 -3"),
        "packed" => ("integer", "2 2 4; 1 1 1; 1 2 2; 2 1 2; 2 2 3"),
        "vector" => ("real", "3 1 2; 1 1 1.5; 3 1 -0.1"),
        _ => panic!("nothing says what {word} holds"),
    }
}

/// Each number in one spelling, so that only its value counts. Whole ones are not rounded.
fn numbers<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Vec<String>> {
    let spelt = |word: &str| match word.parse::<i128>() {
        Ok(whole) => whole.to_string(),
        Err(_) => word.parse::<f64>().unwrap().to_string(),
    };
    lines.map(|line| line.split(' ').map(spelt).collect()).collect()
}

#[test]
fn every_sample_reads_as_it_was_written() {
    let (folder, mut count) = (Folder::with(&[]), 0);
    let releases =
        ["0.1", "0.2"].map(|release| fs::read_dir(format!("{SAMPLES}/{release}")).unwrap());
    for entry in releases.into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        fs::copy(entry.path(), folder.0.path().join(&name)).unwrap();
        count += 1;
        if name == "cube.tns" {
            let text = folder.output("convert cube.tns - --to tns", "");
            assert_eq!(text, "3 2\n2 3 4\n1 1 1 1.5\n2 3 4 -7\n");
            continue;
        }
        let (field, expected) = content(name.split(['-', '.']).next().unwrap());
        let flag = if name.ends_with(".csv") { " --from table" } else { "" };
        let text = folder.output(&format!("convert {name} - --expand{flag}"), "");
        let (head, body): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('%'));
        let banner = format!("%%MatrixMarket matrix coordinate {field} general");
        let has_comments = name.contains(".mtx") || name.contains(".tns");
        assert_eq!(head, [&banner, "% A sample."][..if has_comments { 2 } else { 1 }], "{name}");
        assert_eq!(numbers(body.into_iter()), numbers(expected.split("; ")), "{name}");
    }
    assert_eq!(count, 48, "a sample has gone");
}
