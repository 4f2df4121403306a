//! Text reads as its writer meant it, and `convert` changes nothing unasked.

use crate::{Folder, file};

const REAL: &str = "coordinate real general";

#[track_caller]
fn assert_fails(folder: &Folder, arguments: &str, status: i32, part: &str) {
    let outcome = folder.run(arguments, "");
    assert!(outcome.status == Some(status) && outcome.stderr.contains(part), "{outcome:?}");
}

#[test]
fn a_banner_after_comments_is_read() {
    let kind = "coordinate real symmetric";
    let folder =
        Folder::with(&[("a", &format!("% note\n{}", file(kind, "2 2 2\n1 1 1\n2 1 3\n")))]);
    assert_eq!(folder.output("spmv a", ""), file("array real general", "2 1\n4\n3\n"));
    for flags in ["", " --header coordinate~real~symmetric"] {
        let copy = folder.output(&format!("convert a -{flags}"), "");
        assert_eq!(copy, file(kind, "% note\n2 2 2\n1 1 1\n2 1 3\n"));
    }
}

#[test]
fn two_files_that_run_together_are_refused() {
    let text = file(REAL, "2 2 3\n1 1 1\n") + &file(REAL, "2 2 1\n1 2 5\n");
    assert_fails(&Folder::with(&[("a", &text)]), "spmv a", 1, "a:4:1: a second banner");
}

#[test]
fn integers_stay_exact_beside_fractions() {
    let entries = "1 1 9007199254740993\n1 2 0.5\n2 1 -0\n2 2 1e+300\n";
    let (mtx, tns) = (file(REAL, &format!("2 2 4\n{entries}")), format!("2 4\n2 2\n{entries}"));
    let cube = "3 2\n2 2 2\n1 1 1 -18446744073709551615\n2 2 2 0.5\n";
    let folder = Folder::with(&[("a.mtx", &mtx), ("a.tns", &tns), ("cube.tns", cube)]);
    for (input, stdin) in [("a.mtx", ""), ("a.tns", ""), ("-", &mtx), ("-", &tns)] {
        assert_eq!(folder.output(&format!("convert {input} -"), stdin), mtx);
        assert_eq!(folder.output(&format!("convert {input} - --expand"), stdin), mtx);
        assert_eq!(folder.output(&format!("convert {input} - --to tns"), stdin), tns);
    }
    assert_eq!(folder.output("convert cube.tns -", ""), cube);
    for output in ["b.bin", "b.csr"] {
        assert_fails(&folder, &format!("convert a.mtx {output}"), 1, "help: -r d ");
        folder.output(&format!("convert a.mtx {output} -r d"), "");
        assert_eq!(folder.output(&format!("convert {output} -"), ""), mtx.replace("993", "992"));
    }
}

#[test]
fn floats_stay_floats_on_a_pipe() {
    let folder = Folder::with(&[]);
    let large = file(REAL, "1 2 3\n1 1 1.1e19\n1 1 1.1e19\n1 2 1.2345678901234567e18\n");
    let sums = file(REAL, "1 2 2\n1 1 2.2e+19\n1 2 1.2345678901234568e+18\n");
    assert_eq!(folder.output("convert - - --expand", large), sums);
    let whole = file(REAL, "1 1 1\n1 1 2\n");
    assert_eq!(folder.output("convert - - --to tns", whole), "2 1\n1 1\n1 1 2.0\n");
}

#[test]
fn comments_are_kept_wherever_they_stand_while_they_are_true() {
    let folder = Folder::with(&[]);
    let text = file(REAL, "%a\n2 2 2 %b\n%c\n1 1 1 %d\n2 2 2\n%e");
    let copy = file(REAL, "%a\n%b\n%c\n%d\n%e\n2 2 2\n1 1 1\n2 2 2\n");
    assert_eq!(folder.output("convert - -", text), copy);
    let remarks =
        file(REAL, "% MatrixMarket matrix coordinate data\n%% MatrixMarket, by hand\n0 0 0\n");
    assert_eq!(folder.output("convert - -", &remarks), remarks);
    let tensor = folder.output("convert - - --to tns", "#a\n2 1\n1 1\n#b\n1 1 5 #c");
    assert_eq!(tensor, "#a\n#b\n#c\n2 1\n1 1\n1 1 5\n");
    for (before, after) in [("%%AMGX base0\n", ""), ("%%AMGX base0 sorted\n", "%%AMGX sorted\n")] {
        let text = file(REAL, &format!("{before}1 1 1\n0 0 5\n"));
        let copy = file(REAL, &format!("{after}1 1 1\n1 1 5\n"));
        assert_eq!(folder.output("convert - - --index-base 0", text), copy);
    }
}

#[test]
fn a_tensor_on_a_pipe_may_have_long_comments_and_count_from_zero() {
    let (folder, comments) = (Folder::with(&[]), "# a remark\n".repeat(20_000));
    let tensor = format!("{comments}3 1\n2 2 2\n1 1 1 0.5\n");
    assert!(folder.output("convert - - --to tns", &tensor) == tensor);
    let from_zero = tensor.replace("1 1 1", "0 0 0");
    assert!(folder.output("convert - - --to tns --index-base 0", from_zero) == tensor);
}

#[test]
fn kept_comments_count_against_the_budget() {
    let long = "x".repeat(6 << 20);
    let folder = Folder::with(&[
        ("a.tns", &format!("#{long}\n2 1\n1 1\n1 1 5\n")),
        ("early", &file(REAL, &format!("%{long}\n1 1 1\n1 1 5\n"))),
        ("late", &file(REAL, &format!("1 1 1\n1 1 5\n%{long}"))),
    ]);
    for name in ["a.tns", "early", "late"] {
        assert_fails(&folder, &format!("convert {name} - --max-memory 4M"), 1, "the budget is");
        folder.output(&format!("check {name} --max-memory 4M"), "");
    }
}

#[test]
fn a_vast_matrix_with_few_entries_takes_little_memory() {
    let n = "900000000000";
    let stored = format!("{n} {n} 3\n{n} 1 2\n5 5 1\n{n} 1 0.5\n");
    let folder = Folder::with(&[("a", &file("coordinate real symmetric", &stored))]);
    let run = |arguments: &str| folder.output(&format!("{arguments} --max-memory 8M"), "");
    let whole = file(REAL, &format!("{n} {n} 3\n1 {n} 2.5\n5 5 1\n{n} 1 2.5\n"));
    assert_eq!(run("convert a - --expand"), whole);
    for (output, flag) in [("b.bin", "--format coo"), ("b.tns", "--expand")] {
        run(&format!("convert a {output} {flag}"));
        assert_eq!(run(&format!("convert {output} - --no-duplicates")), whole);
        assert_eq!(run(&format!("convert {output} - --expand --transpose")), whole);
        assert!(run(&format!("info {output} --no-duplicates")).contains("3 stored, 3 expanded"));
        run(&format!("check {output} --no-duplicates"));
    }
    assert_fails(&folder, "convert a - --expand --no-duplicates", 1, "is stored twice");
}

#[test]
fn single_precision_loses_no_value() {
    for (value, part) in [("1e-60", "to zero"), ("-1e-400", "to zero"), ("1e60", "f32")] {
        let folder = Folder::with(&[
            ("a.mtx", &file(REAL, &format!("1 2 3\n1 1 0\n1 2 {value}\n1 1 0.0e5\n"))),
            ("a.tns", &format!("1 1 1 {value}\n")),
        ]);
        folder.output("convert a.mtx a.bin", "");
        // No f64 holds 1e-400, so the binary file has a true zero.
        for input in ["a.mtx", "a.tns"].into_iter().chain((value != "-1e-400").then_some("a.bin")) {
            assert_fails(&folder, &format!("convert {input} - -r s"), 1, part);
            assert_fails(&folder, &format!("convert {input} - -r c"), 1, part);
        }
    }
    let small = file("array real general", "3 1\n0\n1e-45\n0.1\n");
    assert_eq!(Folder::with(&[]).output("convert - - -r s", &small), small);
}

#[test]
fn flags_reshape_every_kind_of_matrix_and_no_tensor() {
    let folder = Folder::with(&[
        ("dense.mtx", &file("array real general", "2 3\n1\n2\n3\n4\n5\n6\n")),
        ("cube.tns", "1 1 1 5\n1 1 1 6\n"),
    ]);
    let part = file(REAL, "2 1 2\n1 1 4\n2 1 6\n");
    for kind in ["a.mtx", "a.tns", "a.bin", "a.csr"] {
        let flags = "--rows 1: --cols 1: --transpose";
        folder.output(&format!("convert dense.mtx {kind}"), "");
        assert_eq!(folder.output(&format!("convert {kind} - --expand {flags}"), ""), part);
        folder.output(&format!("convert dense.mtx {kind} {flags}"), "");
        assert_eq!(folder.output(&format!("convert {kind} - --expand"), ""), part);
    }
    for flag in ["--rows 0:", "--cols 0:1", "--transpose", "--expand"] {
        assert_fails(&folder, &format!("convert cube.tns b.tns {flag}"), 2, "rank 3");
    }
    for command in ["info cube.tns", "check cube.tns", "convert cube.tns -"] {
        assert_fails(&folder, &format!("{command} --no-duplicates"), 1, "is stored twice");
    }
}
