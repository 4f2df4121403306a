//! Forms that have one meaning.

use sparsely_core::Complex;
use sparsely_core::descriptor::IndexBase;
use sparsely_core::mtx::{self, Event, Place, WarningKind};

use crate::{EXPAND, PLAIN, entries, file, value};

fn warnings(text: &str) -> Vec<(WarningKind, Place)> {
    let events = mtx::parse::<Complex<f64>>(text.as_bytes(), PLAIN).map(Result::unwrap);
    let warning = |event| match event {
        Event::Warning(warning) => Some((warning.kind(), warning.place())),
        _ => None,
    };
    events.filter_map(warning).collect()
}

#[test]
fn banners() {
    for banner in [
        "%%matrixmarket MATRIX Coordinate Real GENERAL",
        "%MatrixMarket matrix coordinate double general",
        "  %% MatrixMarket\tmatrix coordinate float general ",
        "\n \r\n%%MatrixMarket matrix coordinate unsigned-integer general",
        "% note\n%\n%%\r\n %x y\n% MatrixMarket file\n%%MatrixMarket matrix coordinate real general",
        "\u{FEFF}%%MatrixMarket matrix coordinate integer general 0-base %",
    ] {
        assert_eq!(
            entries(format!("{banner}\n2 3 1\n2 3 4"), PLAIN),
            Ok(vec![(2, 3, 4.0)]),
            "{banner}"
        );
    }
    let extra = warnings(&file("coordinate real general two words", "0 0 0"));
    assert_eq!(extra, [(WarningKind::ExtraBannerWords, Place { line: 1, column: 47 })]);
}

#[test]
fn blanks_comments_and_padding() {
    for rest in [
        "2 2 2\r\n1 1 5\r\n2 1 6\r\n",
        "2 2 2\r1 1 5\r2 1 6",
        "\n % a\n 2\t2  2 % size\n\n1 1 5 % five\n%\n2 1 6 \n\n% end",
        "2 2 2\n1 1 5\n2 1 6\x1A",
        "2 2 2\n1 1 5\n2 1 6\n\0\0\n\0",
        "2.0 +2 2e0\n+1 1.000e+00 5\n0.2e1 01 6\n",
    ] {
        let read = entries(file("coordinate real general", rest), PLAIN);
        assert_eq!(read, Ok(vec![(1, 1, 5.0), (2, 1, 6.0)]), "{rest:?}");
    }
}

#[test]
fn only_header_comments_reach_the_caller() {
    let text =
        [&file("array real general", "% one\r\n%\n %%").into_bytes()[..], b"\xE9\0\n1 1\n% no\n1"]
            .concat();
    let mut comments = Vec::new();
    for event in mtx::parse::<f64>(&text, PLAIN) {
        if let Event::Comment(piece) = event.unwrap() {
            comments.extend(piece);
        }
    }
    assert_eq!(comments.escape_ascii().to_string(), r" one\n\n%\xe9\x00\n");
}

#[test]
fn spellings_of_numbers() {
    let spellings = [
        (".5", 0.5),
        ("12.", 12.0),
        ("+2", 2.0),
        ("3e+000", 3.0),
        ("1.5D+02", 150.0),
        ("-1.5d-2", -0.015),
        ("1.5-120", 1.5e-120),
        ("1.+100", 1e100),
        ("1e-400", 0.0),
        ("5e-324", 5e-324),
        ("INF", f64::INFINITY),
        ("-Infinity", f64::NEG_INFINITY),
        ("+nan", f64::NAN),
        ("-NaN", -f64::NAN),
        ("-0", -0.0),
    ];
    for (word, expected) in spellings {
        assert_eq!(value(word).map(f64::to_bits), Ok(expected.to_bits()), "{word}");
    }
}

#[test]
fn symmetries_expand_from_either_side() {
    let symmetric = file("coordinate pattern symmetric", "3 3 2\n1 2\n3 3\n");
    assert_eq!(entries(&symmetric, PLAIN), Ok(vec![(1, 2, 1), (3, 3, 1)]));
    assert_eq!(entries(&symmetric, EXPAND), Ok(vec![(1, 2, 1), (2, 1, 1), (3, 3, 1)]));

    let skew = file("coordinate integer skew-symmetric", "3 3 3\n2 1 4\n2 2 0\n1 3 5\n");
    let expanded = vec![(2, 1, 4), (1, 2, -4), (2, 2, 0), (1, 3, 5), (3, 1, -5)];
    assert_eq!(entries(skew, EXPAND.trust_symmetry(true)), Ok(expanded));

    let hermitian = file("coordinate complex hermitian", "2 2 3\n2 1 1 2\n1 1 3 4\n2 2 5 6\n");
    let values = entries::<Complex<f32>>(&hermitian, EXPAND).unwrap();
    let parts: Vec<_> = values.iter().map(|(.., value)| (value.re, value.im)).collect();
    assert_eq!(parts, [(1.0, 2.0), (1.0, -2.0), (3.0, 4.0), (5.0, 6.0)]);
    assert_eq!(
        warnings(&hermitian),
        [(WarningKind::ImaginaryDiagonal, Place { line: 4, column: 1 })]
    );
}

#[test]
fn arrays_run_down_the_columns() {
    let read = |kind, rest| entries::<i8>(file(kind, rest), PLAIN).unwrap();
    assert_eq!(
        read("array real general", "2 2\n1\n2\n3\n4"),
        [(1, 1, 1), (2, 1, 2), (1, 2, 3), (2, 2, 4)]
    );
    assert_eq!(read("array real symmetric", "2 2\n1\n2\n3"), [(1, 1, 1), (2, 1, 2), (2, 2, 3)]);
    assert_eq!(
        read("array real skew-symmetric", "3 3\n1\n2\n3"),
        [(2, 1, 1), (3, 1, 2), (3, 2, 3)]
    );
    assert_eq!(read("array real general", "1 3\n1 2\n3"), [(1, 1, 1), (1, 2, 2), (1, 3, 3)]);
    assert_eq!(read("array real general", "0 18446744073709551615"), []);
}

#[test]
fn vectors_are_columns() {
    assert_eq!(
        entries("%%MatrixMarket vector array real\n2\n7 8", PLAIN),
        Ok(vec![(1, 1, 7), (2, 1, 8)])
    );
    let sparse = "%%MatrixMarket vector coordinate real general\n5 1\n4 9";
    assert_eq!(entries(sparse, PLAIN), Ok(vec![(4, 1, 9)]));
}

#[test]
fn counts_pass_32_bits() {
    let text = file("coordinate pattern general", "5000000000 6000000000 1\n5000000000 4294967297");
    assert_eq!(entries(text, PLAIN), Ok(vec![(5_000_000_000, 4_294_967_297, 1)]));
}

#[test]
fn options_read_what_is_otherwise_refused() {
    let zero_based = file("coordinate real general", "2 2 1\n0 1 3");
    assert_eq!(entries(zero_based, PLAIN.index_base(IndexBase::Zero)), Ok(vec![(1, 2, 3)]));
    let extra = file("coordinate real general", "2 2 1\n1 2 3 four 5");
    assert_eq!(entries(extra, PLAIN.ignore_extra_columns(true)), Ok(vec![(1, 2, 3)]));
    let both = file("coordinate pattern skew-symmetric", "2 3 2\n1 2\n2 1");
    assert_eq!(entries(both, EXPAND.as_general(true)), Ok(vec![(1, 2, 1), (2, 1, 1)]));
    for banner in [
        "%%MatrixMarket matrix array real general",
        "matrix array real general",
        "array real general",
    ] {
        let options = PLAIN.banner(banner.parse().unwrap());
        assert_eq!(entries("1 1\n3", options), Ok(vec![(1, 1, 3)]));
        assert_eq!(entries("%%MatrixMarket matrx\n1 1\n3", options), Ok(vec![(1, 1, 3)]));
    }
}

#[test]
fn the_default_is_the_whole_matrix() {
    let text = file("coordinate real symmetric", "2 2 1\n2 1 3");
    assert_eq!(entries(&text, Default::default()), Ok(vec![(2, 1, 3), (1, 2, 3)]));
    assert_eq!(entries(&text, mtx::ParseOptions::new().expand(false)), Ok(vec![(2, 1, 3)]));
}

#[test]
fn a_banner_prints_in_its_standard_form() {
    let banner: mtx::Banner = "ARRAY Double Skew-Symmetric".parse().unwrap();
    assert_eq!(banner.to_string(), "%%MatrixMarket matrix array real skew-symmetric");
}

#[test]
fn warnings_say_what_the_parser_did() {
    let text = file("coordinate complex hermitian extra", "1 1 1\n1 1 2 3");
    let events = mtx::parse::<Complex<f32>>(text.as_bytes(), PLAIN);
    let words = events.filter_map(|event| match event.unwrap() {
        Event::Warning(warning) => Some(warning.to_string()),
        _ => None,
    });
    let expected = [
        "1:52: the words after the banner's symmetry are ignored",
        "3:1: a Hermitian diagonal has an imaginary part, which is kept",
    ];
    assert_eq!(Vec::from_iter(words), expected);
}

#[test]
fn an_array_with_one_size_is_a_column() {
    let text = file("array real general", "2\r\n7\n8\n");
    assert_eq!(entries(&text, PLAIN), Ok(vec![(1, 1, 7.0), (2, 1, 8.0)]));
    let first = sparsely_core::mtx::parse::<f64>(text.as_bytes(), PLAIN).next();
    let Some(Ok(sparsely_core::mtx::Event::Warning(warning))) = first else { panic!("{first:?}") };
    assert_eq!(warning.to_string(), "2:1: one size: the array is read as a column");
}

#[test]
fn indices_that_may_have_been_rounded_are_read_on_trust() {
    let text = file("coordinate real general", "2e+05 2 1\n1e+05 1 7\n");
    assert_eq!(entries(text, PLAIN.trust_indices(true)), Ok(vec![(100_000, 1, 7.0)]));
}
