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
        ("spmv a --transposeA T", "3 1\n6\n10\n2\n"),
        ("multiply a b", "3 2\n7\n104\n27\n9\n16\n1\n"),
        ("multiply a b --transposeA C", "3 2\n52\n102\n5\n8\n2\n5\n"),
        ("solve a b --uplo L", "3 2\n1\n1\n1\n2\n-1\n3\n"),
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
        ("solve a b --uplo L", &["default"]),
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
        ("spmv a --blockdim 4", "is for --format bell"),
        ("spmv a --beta 2", "needs --y"),
        ("spmv a --alpha 1e-60 -r s", "does not fit f32"),
        ("bench -f spmv --mtx a -n 4", "are for spmm"),
        ("bench -f spmv --mtx a --uplo U", "are for spsv"),
        ("bench -f load --mtx a --transposeA T", "jobs that compute"),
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
    let found =
        folder().output("solve a - --diag N", dense(&format!("3 40\n{}", "2\n12\n3\n".repeat(40))));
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
        ("solve - b --uplo L", &wide, "not square"),
        ("solve - b --method lu", &wide, "not square"),
        ("multiply - b", &wide, "B is 3 x 2, but must be 4 x 2"),
        ("multiply - a", &wide, "B is 3 x 3, but must be 4 x 3"),
        ("spmv - --format ell --max-memory 50M", &long_row, "needs 108"),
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
        ("spmv --no-plan", 19.75),
        ("spmm -n 2 --order 0", 39.5),
        ("spsv --uplo L --diag U", 10.875),
        ("spsv --format coo --uplo L", 2.078125),
        ("spgemm", 144.0),
    ] {
        let report = folder().output(&format!("bench --mtx a --json -f {job}"), "");
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["checksum"], checksum, "{job}");
    }
}

#[test]
fn solve_finds_the_triangle() {
    let sparse = |rest| file("coordinate real general", rest);
    let upper = sparse("3 3 6\n1 1 2\n1 2 1\n2 2 4\n2 3 2\n3 3 5\n3 1 0\n");
    let folder = Folder::with(&[("u", &upper), ("b", &dense("3 1\n4\n14\n15\n"))]);
    for format in FORMATS {
        let found = folder.output(&format!("solve u b --format {format}"), "");
        assert_eq!(found, dense("3 1\n1\n2\n3\n"), "{format}");
    }
    assert_eq!(folder.output("solve u b --transposeA T", ""), dense("3 1\n2\n3\n1.8\n"));
    let lower = sparse("3 3 4\n1 1 2\n2 1 1\n2 2 4\n3 3 5\n");
    assert_eq!(folder.output("solve - b", lower), dense("3 1\n2\n3\n3\n"));

    let symmetric = file("coordinate real symmetric", "3 3 4\n1 1 2\n2 1 1\n2 2 4\n3 3 5\n");
    assert_eq!(folder.output("solve - b --uplo L", &symmetric), dense("3 1\n2\n3\n3\n"));
}

#[test]
fn complex_pivots_may_lie_at_either_end_of_the_range() {
    for size in ["9e307", "1.7e308", "1e-320"] {
        let a = file("coordinate complex general", &format!("1 1 1\n1 1 {size} {size}\n"));
        let folder = Folder::with(&[("a", &a), ("b", &dense(&format!("1 1\n{size}\n")))]);
        assert_eq!(
            folder.output("solve a b", ""),
            file("array complex general", "1 1\n0.5 -0.5\n")
        );
    }
}

#[test]
fn finite_operands_give_a_finite_result_or_none() {
    let diagonal = |last| file("coordinate real general", &format!("2 2 2\n1 1 1\n2 2 {last}\n"));
    let (huge, tiny, infinite) = (diagonal("1e300"), diagonal("1e-300"), diagonal("inf"));
    let x = dense("2 1\n1\n1e300\n");
    let folder = Folder::with(&[("huge", &huge), ("tiny", &tiny), ("inf", &infinite), ("x", &x)]);
    for command in [
        "spmv huge --x x",
        "spmv huge --x x --stream",
        "spmv huge --alpha 1e300",
        "spmv tiny --y x --beta 1e300",
        "multiply huge x",
        "multiply huge huge",
        "solve tiny x",
    ] {
        let outcome = folder.run(&format!("{command} -o out"), "");
        assert!(outcome.status == Some(1) && outcome.stderr.contains("row 2"), "{outcome:?}");
        assert!(!folder.0.path().join("out").exists());
    }
    for command in ["spmv inf", "spmv inf --stream", "multiply inf x"] {
        assert_eq!(folder.output(command, ""), dense("2 1\n1\ninf\n"));
    }
}
