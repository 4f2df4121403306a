//! Which operand a reading flag is for.

use crate::{Folder, file};

fn sparse(rest: &str) -> String {
    file("coordinate real general", rest)
}

fn dense(rest: &str) -> String {
    file("array real general", rest)
}

/// `zero` must count from zero, `one` from one, and `either` may do either.
fn folder() -> Folder {
    Folder::with(&[
        ("zero", &sparse("3 3 2\n0 1 2\n1 2 3\n")),
        ("one", &sparse("3 3 2\n2 1 5\n3 3 7\n")),
        ("either", &sparse("3 3 2\n1 1 5\n2 2 7\n")),
        ("both", &file("coordinate real symmetric", "3 3 2\n1 2 2\n2 1 3\n")),
        ("half", &file("coordinate real symmetric", "3 3 1\n2 1 4\n")),
        ("x", &dense("3 1\n1\n10\n100\n")),
        ("bare", "3 1\n1\n10\n100\n"),
    ])
}

#[test]
fn a_flag_applies_to_every_operand_that_it_can_describe() {
    let folder = folder();
    let f = sparse("4 4 3\n1 1 1\n1 2 5\n2 3 7\n");
    std::fs::write(folder.0.path().join("f"), f).unwrap();
    for (command, expected) in [
        ("multiply f ./f --index-base 0", sparse("4 4 3\n2 2 1\n2 3 5\n2 4 35\n")),
        ("multiply zero one --index-base 0", sparse("3 3 2\n1 1 10\n2 3 21\n")),
        ("multiply one zero --index-base 0", sparse("3 3 1\n2 2 10\n")),
        ("multiply either one --index-base 0", sparse("3 3 2\n2 1 25\n3 3 49\n")),
        ("multiply both both --as-general", sparse("3 3 2\n1 1 6\n2 2 6\n")),
        ("multiply one both --as-general", sparse("3 3 1\n2 2 10\n")),
        ("spmv either --x x --index-base 0", dense("3 1\n0\n50\n700\n")),
        ("spmv one --x bare --header array~real~general", dense("3 1\n0\n5\n700\n")),
        (
            "spmv zero --x bare --header array~real~general --index-base 0",
            dense("3 1\n20\n300\n0\n"),
        ),
    ] {
        assert_eq!(folder.output(command, ""), expected, "{command}");
    }
    let piped = folder.output("multiply zero - --index-base 0", dense("3 1\n1\n10\n100\n"));
    assert_eq!(piped, dense("3 1\n20\n300\n0\n"));
}

#[test]
fn two_readings_are_refused_with_the_spelling_of_each() {
    let folder = folder();
    for (command, flag, readings) in [
        ("multiply zero either", "--index-base 0", ["3 3 1\n1 2 14\n", "3 3 2\n1 2 10\n2 3 21\n"]),
        ("multiply both half", "--as-general", ["3 3 2\n1 1 8\n2 2 12\n", "3 3 1\n1 1 8\n"]),
    ] {
        let outcome = folder.run(&format!("{command} {flag}"), "");
        assert_eq!((outcome.status, &*outcome.stdout), (Some(2), ""), "{outcome:?}");
        let spellings =
            outcome.stderr.lines().skip(1).map(|line| &line[line.find("--").unwrap()..]);
        let results = spellings.map(|flags| folder.output(&format!("{command} {flags}"), ""));
        assert_eq!(results.collect::<Vec<_>>(), readings.map(sparse), "{outcome:?}");
    }
}

#[test]
fn advice_names_its_operand() {
    let folder = folder();
    let advice = folder.run("multiply either zero", "").stderr;
    assert!(advice.contains("--index-base B=0"), "{advice}");
    assert_eq!(
        folder.output("multiply either zero --index-base B=0", ""),
        sparse("3 3 2\n1 2 10\n2 3 21\n")
    );
}

#[test]
fn a_flag_that_describes_no_operand_is_a_usage_error() {
    let folder = folder();
    folder.output("convert one one.bin", "");
    folder.output("convert one one.csr", "");
    for command in [
        "spmv one.bin --index-base 0",
        "spmv one.csr --x x --index-base 0",
        "spmv one.bin --as-general",
        "info one.csr --header coordinate~real~general",
        "convert one.bin - --ignore-extra-columns",
        "check one.bin one.csr --trust-symmetry",
        "spy L2D:2x2 --index-base 0",
        "spmv one --x x --index-base x=0",
        "spmv one --index-base B=0",
        "spmv one --index-base 0 --index-base 1",
    ] {
        let outcome = folder.run(command, "");
        assert_eq!(outcome.status, Some(2), "{command}: {outcome:?}");
    }
    assert_eq!(folder.output("check one.bin zero --index-base 0", ""), "one.bin: ok\nzero: ok\n");
}

#[test]
fn a_form_of_text_goes_to_the_operand_that_it_fits() {
    let folder =
        Folder::with(&[("graph", "1 2\n2 3\n"), ("x", "1\n10\n100\n"), ("b.csv", "1,0\n0,2\n")]);
    let column = |values: &str| file("array real general", values);
    assert_eq!(folder.output("spmv graph --from edges --x x", ""), column("3 1\n10\n100\n0\n"));
    assert_eq!(
        folder.output("spmv graph --from edges --shape 2x3 --x -", "1\n2\n3"),
        column("2 1\n2\n3\n")
    );
    let product = folder.output("multiply graph b.csv --from A=table --from B=table", "");
    assert_eq!(product, column("2 2\n1\n2\n4\n6\n"));
    folder.output("multiply zero:1x2 b.csv --from table -o c.csv", "");
    assert_eq!(std::fs::read(folder.0.path().join("c.csv")).unwrap(), b"0,0\n");
    for flag in ["--from table", "--shape 2x2"] {
        let refusal = folder.run(&format!("info springs.mtx {flag}"), "");
        assert!(refusal.status == Some(2) && refusal.stderr.contains("no effect"), "{refusal:?}");
    }
}
