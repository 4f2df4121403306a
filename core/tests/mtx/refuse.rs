//! Forms that have two meanings, or would lose data.

use sparsely_core::Complex;
use sparsely_core::mtx::{Banner, Cause, Lookalike, ParseOptions, Parser, Place, Remedy};

use crate::{EXPAND, PLAIN, entries, file, value};

#[track_caller]
fn assert_refused(kind: &str, rest: &str, message: &str, remedy: Option<Remedy>) {
    let error = entries::<f64>(file(kind, rest), EXPAND).unwrap_err();
    assert!(error.to_string().starts_with(message), "{error}");
    assert_eq!(error.remedy(), remedy, "{error}");
}

#[test]
#[cfg_attr(not(feature = "lookalikes"), ignore = "needs the feature `lookalikes`")]
fn a_file_without_a_banner_is_named() {
    let files: [(&[u8], _, _); 12] = [
        (b"", Lookalike::Empty, "empty"),
        (b"\n \n", Lookalike::Empty, "empty"),
        (b"2 2 1\n1 1 1\n", Lookalike::Text, "must start"),
        (b"%\n% a\n1 1\n5\n", Lookalike::Text, "must start"),
        (b"\x1F\x8B\x08\0", Lookalike::Gzip, "gzip"),
        (b"\xFF\xFE%\0%\0", Lookalike::Utf16, "UTF-16"),
        (b"PK\x03\x04\x14\0", Lookalike::Archive, "compressed archive"),
        (b"BZh91AY&SY", Lookalike::Archive, "compressed archive"),
        (b"folder/a.mtx\0\0\0", Lookalike::Binary, "tar archive"),
        (b"A title   KEY\n  5 1 1 3\nRUA  5 5 13 0\n", Lookalike::HarwellBoeing, "Harwell"),
        (b"\n<!DOCTYPE html>", Lookalike::Html, "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\n", Lookalike::GitLfsPointer, "git lfs pull"),
    ];
    for (text, lookalike, words) in files {
        let error = entries::<f64>(text, PLAIN).unwrap_err();
        assert_eq!((error.cause(), error.place()), (Cause::NoBanner(lookalike), Place::START));
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.remedy(), (lookalike == Lookalike::Text).then_some(Remedy::Banner));
    }
}

#[test]
fn banners() {
    let banner = Some(Remedy::Banner);
    assert_refused("sparse real general", "", "1:23: `sparse` is not a known layout", banner);
    assert_refused("array reel general", "", "1:29: `reel` is not a known field (real,", banner);
    let error = "%%MatrixMarket tensor".parse::<Banner>().unwrap_err();
    assert_eq!(error.to_string(), "1:16: `tensor` is not a known object (matrix or vector)");
    let error = "array real general symmetric".parse::<Banner>().unwrap_err();
    assert_eq!(error.to_string(), "1:20: `symmetric` follows the banner's last word");
    assert_refused("array real", "", "1:33: the banner ends before its symmetry", banner);
    assert_refused("array pattern general", "", "1:1: an array cannot be a pattern", None);
    assert_refused(
        "coordinate pattern skew-symmetric",
        "",
        "1:1: a pattern",
        Some(Remedy::AsGeneral),
    );
    assert_refused(
        "array complex general",
        "1 1\n",
        "1:1: a complex file cannot be read as f64",
        None,
    );
    for text in ["", "array real", "array pattern general", "matrix array reel general"] {
        assert!(text.parse::<Banner>().is_err(), "{text}");
    }
}

#[test]
fn a_second_file_is_refused_wherever_the_first_is_cut() {
    let head = file("coordinate real general", "2 2 3");
    let first = format!("{head} % sizes\n1 1 1.5 extra\n% a remark\n2 1 2 % two\n2 2 3\n");
    let options = EXPAND.ignore_extra_columns(true);
    for tag in ["%%MatrixMarket", "%matrixmarket", "%% MatrixMarket", "\u{FEFF}%%MatrixMarket"] {
        for cut in head.len()..=first.len() {
            let text =
                format!("{}{tag} matrix coordinate real general\n2 2 1\n1 2 5\n", &first[..cut]);
            let cause = entries::<f64>(&text, options).expect_err(&text).cause();
            let is_plain = tag == "%%MatrixMarket";
            assert!(
                cause == Cause::SecondBanner || (!is_plain && cause == Cause::NotANumber),
                "{text}"
            );
        }
    }
    let remarks = "1 1 1\n% MatrixMarket matrix ends here, 100% MatrixMarket\n1 1 1\n";
    assert_eq!(entries(file("coordinate real general", remarks), PLAIN), Ok(vec![(1, 1, 1.0)]));
}

#[test]
fn a_second_banner_before_the_sizes_must_not_contradict_the_first() {
    let read = |before: &str, symmetry: &str| {
        let second = file(&format!("coordinate real {symmetry}"), "2 2 1\n2 1 3\n");
        let text = file("coordinate real general", &format!("{before}{second}"));
        entries::<f64>(text, EXPAND).map_err(|error| error.cause())
    };
    for before in ["", "% a comment that is cu"] {
        assert_eq!(read(before, "symmetric"), Err(Cause::SecondBanner));
        assert_eq!(read(before, "general"), Ok(vec![(2, 1, 3.0)]));
    }
    for quoted in ["%", "% it was: "] {
        assert_eq!(read(quoted, "symmetric"), Ok(vec![(2, 1, 3.0)]));
    }
}

#[test]
fn sizes() {
    let refused = |rest, message| assert_refused("coordinate real general", rest, message, None);
    refused("% only a comment", "3:1: the file ends before its size line");
    refused("2 2\n", "2:1: the size line has 2 numbers, but needs 3");
    refused("2 2 2 2\n", "2:1: the size line has 4 numbers, but needs 3");
    refused("2 -2 2\n", "2:3: `-2` is not a size");
    refused("2 2 18446744073709551616\n", "2:5: `18446744073709551616` is not a size");
    let (rounded, trust) =
        ("2:1: `1e+01` has no digit in the units place", Some(Remedy::TrustIndices));
    assert_refused("coordinate real general", "1e+01 2 2\n", rounded, trust);
    assert_refused(
        "array real symmetric",
        "2\n",
        "2:1: the size line has 1 number, but needs 2",
        None,
    );
    assert_refused("array real general", "4294967296 4294967296", "2:1: the array has more", None);
    assert_refused(
        "array real symmetric",
        "\n2 3",
        "3:1: the matrix has a symmetry",
        Some(Remedy::AsGeneral),
    );
}

#[test]
fn entries_and_their_count() {
    let refused = |data: &str, message, remedy| {
        assert_refused("coordinate real general", &format!("3 4 2\n{data}"), message, remedy);
    };
    refused("1 0 1", "3:3: index 0", Some(Remedy::IndexBaseZero));
    refused("4 4 1", "3:1: row `4` lies outside the matrix, which has 3 rows", None);
    refused("3 -1 1", "3:3: column `-1` lies outside the matrix, which has 4 columns", None);
    refused("1.5 1 1", "3:1: the index `1.5` is not a whole number", None);
    refused(
        "1 1e+01 1",
        "3:3: `1e+01` has no digit in the units place",
        Some(Remedy::TrustIndices),
    );
    refused("1 1\n1", "3:4: the entry has 2 fields, but the banner asks for 3", None);
    refused("1 1 1 0 0", "3:7: the entry has 5 fields", Some(Remedy::IgnoreExtraColumns));
    refused("1 1 1", "4:1: the file ends after 1 of its 2 entries", None);
    refused("1 1 1\r\n\r\n", "5:1: the file ends after 1 of its 2 entries", None);
    refused(
        "1 1 1\n2 2 2\n\n3 3 3\nx",
        "6:1: too many entries: the file declares 2, but holds 4",
        None,
    );
    refused("1 1 1\0\n2 2 2", "3:6: a NUL or Ctrl-Z before the end", None);
    refused("1 1 1\n2 2 2\x005", "4:7: too many entries", None);
    refused("1 1 1e309", "3:5: `1e309` is outside the range of f64", None);
    assert_refused("array real general", "2 2\n1 2\n3 4", "3:3: several values on one line", None);
    assert_refused(
        "array real general",
        "2 1\n1 2 3 4",
        "3:5: too many entries: the file declares 2, but holds 4",
        None,
    );
}

#[test]
fn symmetries() {
    let skew = "coordinate real skew-symmetric";
    assert_refused(skew, "2 2 1\n1 1 3", "3:1: the diagonal of a skew", Some(Remedy::AsGeneral));
    assert_refused(
        skew,
        "3 3 2\n2 1 3\n1 3 3",
        "4:1: entries stand on both",
        Some(Remedy::TrustSymmetry),
    );
    let imaginary = file("coordinate complex skew-symmetric", "2 2 1\n1 1 0 2");
    assert_eq!(
        entries::<Complex<f32>>(imaginary, EXPAND).unwrap_err().cause(),
        Cause::SkewDiagonal
    );
    // A column that is ignored is not the place of a fault.
    let error = entries::<f64>(file(skew, "2 2 1\n1 1 3 9"), EXPAND.ignore_extra_columns(true));
    assert_eq!(error.unwrap_err().place(), Place { line: 3, column: 1 });
    let error = entries::<i8>(file(skew, "2 2 1\n2 1 -128"), EXPAND).unwrap_err();
    assert_eq!(error.cause(), Cause::MirrorOutOfRange { target: "i8" });
    assert_eq!(error.to_string(), "3:1: the mirror image of this entry is outside the range of i8");
}

#[test]
fn a_prefix_is_never_taken() {
    let words = [
        ("2,5", "decimal point"),
        ("1,1,2.5", "not by commas"),
        ("1;2", "semicolons"),
        ("NA", "missing value"),
        ("1.#INF", "Microsoft"),
        ("0x1.8p1", "hexadecimal"),
        ("(1.0,", "complex"),
        ("1.5abc", "attached"),
        ("\"1\"", "quoted"),
        ("50%", "comment"),
        ("\u{2212}1", "ASCII"),
        ("\x1B[31m", r"`\x1b[31m`"),
    ];
    for (word, hint) in words {
        let error =
            entries::<f64>(file("array real general", &format!("1 1\n{word}")), PLAIN).unwrap_err();
        assert_eq!((error.cause(), error.excerpt()), (Cause::NotANumber, word.as_bytes()));
        assert!(error.to_string().contains(hint), "{error}");
    }
    for word in [
        ".", "-", "e5", ".e5", "1e", "1e+", "--1", "1.2.3", "1.5-12", "1.5-1200", "15-120",
        "infinit", "nan(1)", "1_000",
    ] {
        assert_eq!(value::<f64>(word), Err(Cause::NotANumber), "{word}");
    }
}

#[test]
fn an_endless_number_is_refused_at_its_limit() {
    let mut parser = Parser::<f32, 64>::new(ParseOptions::new());
    assert!(
        parser.feed(file("array real general", "1 1\n0.").as_bytes()).all(|event| event.is_ok())
    );
    assert_eq!(parser.feed(&[b'1'; 62]).next(), None);
    let error = parser.feed(b"1").next().unwrap().unwrap_err();
    assert_eq!((error.cause(), error.place().line), (Cause::TooLong { limit: 64 }, 3));
    assert_eq!(parser.finish().next(), None);
    assert_eq!(value(&format!("1.{:0>1022}", 0)), Ok(1.0));
}

#[test]
fn a_long_word_is_refused_in_the_header_too() {
    let (long, shown) = ("7".repeat(1025), "7".repeat(32));
    let message = |place| format!("{place}: `{shown}...` is longer than the limit of 1024 bytes");
    assert_refused(&long, "", &message("1:23"), None);
    assert_refused("array real general", &format!("1 {long}"), &message("2:3"), None);
}

#[test]
fn a_cause_can_be_worded_without_its_word() {
    let cause = value::<i8>("0.5").unwrap_err();
    assert_eq!(cause.to_string(), "the word is not an integer, as i8 needs");
}
