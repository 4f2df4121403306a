//! `multiply`, `solve`, `--format`, `--alg`, and the benchmarks of the operations.

use serde_json::Value;

use crate::{Folder, file};

const FORMATS: [&str; 7] = ["coo", "coo_aos", "csr", "csc", "ell", "bell", "hyb"];

fn dense(rest: &str) -> String {
    file("array real general", rest)
}

/// `a` is [2 0 1; 4 8 0; 0 2 1], and `b` is [2 4; 12 0; 3 1].
fn folder() -> Folder {
    let a = file("coordinate real general", "3 3 6\n1 1 2\n1 3 1\n2 1 4\n2 2 8\n3 2 2\n3 3 1\n");
    Folder::with(&[("a", &a), ("b", &dense("3 2\n2\n12\n3\n4\n0\n1\n"))])
}

#[test]
fn every_format_gives_the_same_results() {
    let folder = folder();
    for (command, expected) in [
        ("spmv a", "3 1\n3\n12\n3\n"),
        ("spmv a --transposeA T --blockdim 5", "3 1\n6\n10\n2\n"),
        ("multiply a b", "3 2\n7\n104\n27\n9\n16\n1\n"),
        ("multiply a b --transposeA C", "3 2\n52\n102\n5\n8\n2\n5\n"),
        ("solve a b", "3 2\n1\n1\n1\n2\n-1\n3\n"),
        ("solve a b --uplo U --diag U --transposeA T", "3 2\n2\n12\n1\n4\n0\n-3\n"),
    ] {
        for format in FORMATS {
            let found = folder.output(&format!("{command} --format {format}"), "");
            assert_eq!(found, dense(expected), "{command} in {format}");
        }
    }
}

#[test]
fn an_algorithm_brings_its_format_and_refuses_another() {
    let folder = folder();
    for (command, algorithms) in [
        ("spmv a", &["default", "coo", "csradaptive", "csrstream", "ell"][..]),
        ("multiply a b", &["spmm_alg_csr_merge", "spmm_alg_coo_atomic", "spmm_alg_bell"]),
        ("solve a b", &["default"]),
    ] {
        for algorithm in algorithms {
            let found = folder.output(&format!("{command} --alg {algorithm}"), "");
            assert_eq!(found, folder.output(command, ""), "{command} by {algorithm}");
        }
    }
    for (command, message) in [
        ("spmv a --alg ell --format hyb", "`ell` cannot be used with `hyb`"),
        ("spmv a --alg fast", "default, coo, csradaptive"),
        ("multiply a a --format ell", "`ell` cannot be used with `spgemm`"),
        ("solve a b --alg csrstream", "one of: default"),
        ("spmv a --format bell --blockdim 0", "at least one row"),
    ] {
        let outcome = folder.run(command, "");
        assert!(outcome.status == Some(2) && outcome.stderr.contains(message), "{outcome:?}");
    }
}

#[test]
fn a_sparse_product_is_sorted_and_may_be_complex() {
    let b = file("coordinate complex general", "3 2 2\n3 2 0 1\n1 1 1 0\n");
    let expected = "3 2 4\n1 1 2 0\n1 2 0 1\n2 1 4 0\n3 2 0 1\n";
    assert_eq!(folder().output("multiply a -", &b), file("coordinate complex general", expected));
    let expected = "3 2 4\n1 1 2 0\n2 2 0 2\n3 1 1 0\n3 2 0 1\n";
    let found = folder().output("multiply a - --transposeA T", &b);
    assert_eq!(found, file("coordinate complex general", expected));
}

#[test]
fn many_right_hand_sides() {
    let found = folder().output("solve a -", dense(&format!("3 40\n{}", "2\n12\n3\n".repeat(40))));
    assert_eq!(found, dense(&format!("3 40\n{}", "1\n".repeat(120))));
}

#[test]
fn failed_operations_say_why() {
    let no_pivot = file("coordinate real general", "3 3 2\n1 1 1\n3 3 1\n");
    let wide = file("coordinate real general", "3 4 0\n");
    let entries: String = (1..=3000).map(|col| format!("1 {col}\n")).collect();
    let long_row = file("coordinate pattern general", &format!("3000 3000 3000\n{entries}"));
    for (command, stdin, message) in [
        ("solve - b", &no_pivot, "zero pivot in row 2,"),
        ("solve - b", &wide, "not square"),
        ("multiply - b", &wide, "B is 3 x 2, but must be 4 x 2"),
        ("multiply - a", &wide, "B is 3 x 3, but must be 4 x 3"),
        ("spmv - --format ell --max-memory 50M", &long_row, "needs 108000000 bytes"),
    ] {
        let outcome = folder().run(command, stdin);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(message), "{outcome:?}");
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn benchmarks_compute_the_whole_result() {
    for (job, checksum) in [
        ("spmv --format hyb", 19.75),
        ("spmm -n 2 --order 0", 39.5),
        ("spsv --uplo L --diag U", 10.875),
        ("spsv --format coo", 2.078125),
        ("spgemm", 144.0),
    ] {
        let report = folder().output(&format!("bench --mtx a --json -f {job}"), "");
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["checksum"], checksum, "{job}");
    }
}
