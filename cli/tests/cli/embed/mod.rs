//! `sparsely embed`.
//!
//! A sample is what one release wrote, and is never edited: it must compile for good. When the
//! output changes, add a sample beside it.

use std::process::Command;

use sparsely_std::descriptor::{FillMode, Operation};
use sparsely_std::{Complex, SparsePattern, SparseRef, TriangularSolver, spmv};

mod ldlt;

use crate::{Folder, file};

mod sample {
    use sparsely_std as sparsely_core;
    include!("sample_0_1.rs");
}

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/embed");

/// The lower triangle of `[[2, 1, 0.5], [1, 4, 0], [0.5, 0, -8]]`, under comments that try to
/// become code.
const SMALL: &[u8] = b"%%MatrixMarket matrix coordinate real symmetric\n\
    %/ doc */ fn main() {} \\\n%! ??/\n% Ren\xC3\xA9 \xE2\x80\xAE \xFF \x1B\n\
    3 3 5\n3 3 -8\n1 1 2\n2 1 1\n3 1 0.5\n2 2 4\n";

const RECIPES: &[&str] = &[
    "small.mtx --name csr --solve",
    "plain.mtx --name csc --format csc",
    "plain.mtx --name coo --format coo --solve",
    "plain.mtx --name aos --format coo_aos",
    "plain.mtx --name ell --format ell --solve",
    "plain.mtx --name bell --format bell --blockdim 2",
    "plain.mtx --name hyb --format hyb",
    "plain.mtx --name layer --type i8 --quantise",
    "odd.mtx --name odd --type f32",
    "complex.mtx --name complex -r c",
    "signed.mtx --name signed --type i64",
    "unsigned.mtx --name unsigned --type u64",
    "empty.mtx --name empty -r z",
];

fn folder() -> Folder {
    let folder = Folder::with(&[
        ("plain.mtx", &file("array real symmetric", "3 3\n2\n1\n0.5\n4\n0\n-8\n")),
        // The last rounds to another f32 by way of f64.
        (
            "odd.mtx",
            &file(
                "coordinate real general",
                "1 4 4\n1 1 -inf\n1 2 nan\n1 3 -0\n1 4 1.00000005960464478\n",
            ),
        ),
        ("complex.mtx", &file("coordinate complex hermitian", "2 2 1\n2 1 0.1 1e-30\n")),
        (
            "signed.mtx",
            &file("coordinate integer general", "1 65537 1\n1 65537 -9223372036854775808\n"),
        ),
        ("unsigned.mtx", &file("coordinate integer general", "1 1 1\n1 1 18446744073709551615\n")),
        ("hermitian.mtx", &file("array complex hermitian", "2 2\n2 0\n0 1\n-1 0\n")),
        ("empty.mtx", &file("coordinate real general", "0 0 0\n")),
    ]);
    std::fs::write(folder.0.path().join("small.mtx"), SMALL).unwrap();
    folder
}

#[test]
fn the_output_is_the_latest_sample() {
    assert_writes(RECIPES, "sample_0_1");
}

/// The `recipes` give the sample with this `name`, in both languages.
fn assert_writes(recipes: &[&str], name: &str) {
    let folder = folder();
    for (language, sample) in [("rust", format!("{name}.rs")), ("c", format!("{name}.h"))] {
        let embed = |recipe| folder.output(&format!("embed {recipe} --language {language}"), "");
        let output = Vec::from_iter(recipes.iter().map(embed)).join("\n");
        let new = format!("{}/{sample}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&new, &output).unwrap();
        let old = std::fs::read_to_string(format!("{HERE}/{sample}")).unwrap();
        assert!(output == old, "the output is now as in {new}");
    }
}

#[test]
fn the_rust_sample_holds_the_matrices() {
    use sample::*;
    let all: [SparseRef<'_, f64, u16>; 7] = [
        CSR.as_any(),
        CSC.as_any(),
        COO.as_any(),
        AOS.as_any(),
        ELL.as_any(),
        BELL.as_any(),
        HYB.as_any(),
    ];
    for (a, name) in all.iter().zip(["csr", "csc", "coo", "coo_aos", "ell", "bell", "hyb"]) {
        let mut y = [0.0; CSR_ROWS];
        spmv(Operation::None, 1.0, a, &[1.0, 10.0, 100.0], 0.0, &mut y).unwrap();
        assert_eq!((a.pattern().format().as_str(), y), (name, [62.0, 41.0, -799.5]));
    }
    for (a, analysis) in [(all[0], CSR_ANALYSIS), (all[2], COO_ANALYSIS), (all[4], ELL_ANALYSIS)] {
        let solver = TriangularSolver::with_analysis(a.pattern(), FillMode::Lower, analysis);
        let mut y = [0.0; 3];
        solver.unwrap().spsv(1.0, a.values(), &[2.0, 9.0, -23.5], &mut y).unwrap();
        assert_eq!(y, [1.0, 2.0, 3.0]);
    }
    assert_eq!((LAYER.values(), LAYER_SCALE), (&[32, 16, 8, 16, 64, 8, -127][..], 8.0 / 127.0));
    let odd = [f32::NEG_INFINITY, f32::NAN, -0.0, 1.0 + f32::EPSILON].map(f32::to_bits);
    assert!(ODD.values().iter().map(|value| value.to_bits()).eq(odd));
    assert_eq!(COMPLEX.values(), [Complex::new(0.1f32, -1e-30), Complex::new(0.1, 1e-30)]);
    assert_eq!(
        (SIGNED.pattern().offsets(), SIGNED.pattern().indices()),
        (&[0u16, 1][..], &[65_536u32][..])
    );
    assert_eq!((SIGNED.values(), UNSIGNED.values()), (&[i64::MIN][..], &[u64::MAX][..]));
    assert_eq!(EMPTY.shape(), (0, 0));
}

#[test]
fn the_c_sample_holds_the_matrices() {
    let program = format!("{}/embed_sample", env!("CARGO_TARGET_TMPDIR"));
    let mut cc = Command::new("cc");
    cc.args([
        "-std=c99",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I../../../../core/capi/include",
    ]);
    match cc.args(["check.c", "-o", &program]).current_dir(HERE).status() {
        Ok(status) => assert!(status.success()),
        Err(error) if std::env::var_os("CI").is_none() => return eprintln!("skipped: cc: {error}"),
        Err(error) => panic!("cc: {error}"),
    }
    assert!(Command::new(program).status().unwrap().success());
}

#[test]
fn index_types_are_the_narrowest_that_fit() {
    let folder = folder();
    let wide = |cols: u64| file("coordinate pattern general", &format!("1 {cols} 1\n1 1\n"));
    let full = file("array real general", &format!("256 256\n{}", "1\n".repeat(1 << 16)));
    for (flags, text, expected) in [
        ("--format csr", wide(65_536), "CsrRef<'static, f64, u16, u16>"),
        ("--format ell", wide(65_535), "EllRef<'static, f64, u16>"),
        ("--format ell", wide(65_536), "EllRef<'static, f64, u32>"),
        ("--format coo", wide((1 << 32) + 1), "CooRef<'static, f64, u64>"),
        ("--format csr", full.clone(), "CsrRef<'static, f64, u16, u32>"),
        (
            "--language c",
            full,
            "offset_type = SPARSELY_INDEX_I32, .index_type = SPARSELY_INDEX_I32",
        ),
    ] {
        assert!(folder.output(&format!("embed - {flags}"), text).contains(expected), "{expected}");
    }
}

#[test]
fn quantising_reports_the_scale_and_the_largest_error() {
    let text = file("array real general", "3 1\n-254\n3.5\n0.25\n");
    let outcome = folder().run("embed - --type i8 --quantise", text);
    assert_eq!(outcome.stderr, "scale 2e0, largest error 5e-1\n");
    assert!(outcome.stdout.contains("-127, 2, 0,"));
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_a_comment() {
    let name = "a\n#error\\\r.mtx";
    let folder = Folder::with(&[(name, &file("array real general", "0 0\n"))]);
    folder.output(&format!("embed {name} -o out.h"), "");
    let source = std::fs::read_to_string(folder.0.path().join("out.h")).unwrap();
    assert!(source.contains("from a\n// #error\\u{5c}\\u{d}.mtx.\n\n#ifndef"), "{source}");
}

#[test]
fn an_integer_is_rounded_only_on_request() {
    let (folder, text) = (folder(), file("array integer general", "1 1\n9007199254740993\n"));
    let outcome = folder.run("embed -", &text);
    assert!(outcome.status == Some(1) && outcome.stderr.contains("--type i64"), "{outcome:?}");
    assert!(folder.output("embed - --type i64", &text).contains(" 9007199254740993,"));
    assert!(folder.output("embed - --type f64", &text).contains(" 9007199254740992.0,"));
    assert!(folder.output("embed -", text.replace("993", "994")).contains(" 9007199254740994.0,"));
}

#[test]
fn a_value_never_becomes_zero() {
    let folder = Folder::with(&[
        ("sparse.mtx", &file("coordinate real general", "1 2 2\n1 1 0\n1 2 1e-60\n")),
        ("dense.mtx", &file("array real general", "1 1\n-1e-60\n")),
    ]);
    folder.output("convert sparse.mtx sparse.bin", "");
    folder.output("convert sparse.mtx sparse.tns", "");
    for name in ["sparse.mtx", "dense.mtx", "sparse.bin", "sparse.tns"] {
        for kind in ["f32", "c32"] {
            let outcome = folder.run(&format!("embed {name} --type {kind}"), "");
            assert!(outcome.status == Some(1) && outcome.stderr.contains("zero"), "{outcome:?}");
        }
        assert!(folder.output(&format!("embed {name}"), "").contains("1e-60,"));
    }
}

#[test]
fn what_cannot_be_embedded_is_refused() {
    let folder = folder();
    for (arguments, status, message) in [
        ("plain.mtx --type i8", 1, "0.5, in row 1 and column 3, is no i8\nhelp: --quantise"),
        ("unsigned.mtx --type i64", 1, "18446744073709551615, in row 1 and column 1, is no i64"),
        ("odd.mtx --type i16 --quantise", 1, "-inf, in row 1 and column 1, is not finite"),
        ("- --type i8 --quantise", 1, "needs a scale that f32 lacks"),
        ("- --type f32", 1, "outside the range of f32"),
        ("odd.mtx --solve", 1, "not square"),
        ("plain.mtx --format bell --blockdim 60000 --max-memory 1G", 1, "budget"),
        ("plain.mtx --quantise", 2, "needs --type i8"),
        ("plain.mtx --type i8 --solve", 2, "floating-point"),
        ("plain.mtx --blockdim 2", 2, "needs --format bell"),
        ("plain.mtx --name a;b", 2, "must be a letter"),
    ] {
        let huge = file("array real general", "1 1\n1e300\n");
        let outcome = folder.run(&format!("embed {arguments}"), huge);
        assert!(outcome.stderr.contains(message), "{outcome:?}");
        assert_eq!((outcome.status, &*outcome.stdout), (Some(status), ""));
    }
}
