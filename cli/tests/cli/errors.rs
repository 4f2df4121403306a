//! What the commands say, and how they exit, when something is wrong.

use crate::{Folder, Outcome, file};

#[test]
fn a_data_error_shows_its_line_and_the_option_that_helps() {
    let folder =
        Folder::with(&[("a.mtx", &file("coordinate real general", "2 2 1\n1\t0 5 % \x1B[2J\n"))]);
    let outcome = folder.run("spmv a.mtx", "");
    let expected = "a.mtx:3:3: index 0, but indices start at 1: the file may be zero-based\n \
        3 | 1 0 5 % \\u{1b}[2J\n   |   ^\nhelp: --index-base 0 reads a file that counts from zero\n";
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (Some(1), "", expected));
}

/// Follows each piece of advice that `command` gives for `text`, and gives the flags and the
/// numbers that result.
fn follow_advice(command: &str, name: &str, text: &str) -> Vec<(String, String)> {
    let folder = Folder::with(&[(name, text)]);
    let refusal = folder.run(command, text);
    assert_eq!(refusal.status, Some(1), "{text:?}: {refusal:?}");
    let follow = |advice: &str| {
        let words: Vec<_> = advice.split(' ').collect();
        let flag = match (words[0], advice.split('\'').nth(1)) {
            ("--header", Some(banner)) => format!("--header {}", banner.replace(' ', "~")),
            ("--index-base" | "--from" | "-r", _) => words[..2].join(" "),
            _ => words[0].into(),
        };
        let result = folder.output(&format!("{command} {flag}"), text);
        let numbers: Vec<_> = result.lines().skip(2).collect();
        (flag.replace("--header matrix~", "").replace('~', " "), numbers.join(", "))
    };
    refusal.stderr.lines().filter_map(|line| line.strip_prefix("help: ")).map(follow).collect()
}

#[track_caller]
fn assert_advice(command: &str, text: &str, expected: &[(&str, &str)]) {
    let found = follow_advice(command, "a", text);
    let found: Vec<_> = found.iter().map(|(flag, result)| (&**flag, &**result)).collect();
    assert_eq!(found, expected, "{text:?}");
}

#[test]
fn advice_on_a_banner_keeps_what_the_file_says() {
    let lower = "2 2 2\n1 1 1\n2 1 3\n";
    let symmetric = ("coordinate real symmetric", "4, 3");
    let both = [("coordinate real general", "1, 3"), symmetric];
    for kind in [
        "coordinate\u{A0}real\u{A0}symmetric",
        "coordinate real symetric",
        "cordinate real symmetric",
        "sparse reel symmetric",
    ] {
        assert_advice("spmv a", &file(kind, lower), &[symmetric]);
    }
    let tag = format!("% note\n%%MatrixMarkt matrix coordinate real symmetric\n{lower}");
    assert_advice("spmv a", &tag, &[symmetric]);
    for kind in ["coordinate real", "coordinate real unsymmetric", "coordinate real not symmetric"]
    {
        assert_advice("spmv a", &file(kind, lower), &both);
    }
    let skew = file("coordinate integer skew_symmetric", "2 2 1\n2 1 3\n");
    assert_advice("spmv a", &skew, &[("coordinate integer skew-symmetric", "-3, 3")]);
    assert_advice("spmv a", lower, &both);
}

#[test]
fn advice_on_bare_data_follows_its_form() {
    for (text, banner, product) in [
        ("2 2 2\n1 2 5\n2 1 3\n", "coordinate real general", "5, 3"),
        ("2 3 3\n1 2\n1 3\n2 1\n", "coordinate pattern general", "2, 1"),
        ("1 2 1\n1 2 5 6\n", "coordinate complex general", "5 6"),
        ("2 2\n1\n2\n3\n4\n", "array real general", "4, 6"),
        ("2 2\n1\n2\n3\n", "array real symmetric", "3, 5"),
        ("2 1\n1.5 2\n3 4\n", "array complex general", "1.5 2, 3 4"),
    ] {
        assert_advice("spmv a", text, &[(banner, product)]);
        assert_advice("spmv -", text, &[(banner, product)]);
    }
    let long = format!("1 2 40000\n{}", "1 2\n".repeat(40_000));
    assert_advice("spmv -", &long, &[("coordinate pattern general", "40000")]);
    assert_advice("spmv a", "some words\n", &[]);
    let table = "--from table";
    assert_advice("spmv a", "2\n7\n8\n", &[("array real general", "7, 8"), (table, "2, 7, 8")]);
    let edges = [("--from edges", "1, 1, 2, 0"), (table, "3, 5, 4, 7")];
    assert_advice("spmv -", "1 2\n2 3\n3 1\n3 4\n", &edges);
    let triplets = [("--from triplets", "1, 5"), ("--from edges", "1, 5, 0"), (table, "10, 3")];
    assert_advice("spmv a", "2 3 5\n1 1 1\n", &triplets);
    assert_advice("spmv a", "a;b\n0,5;2\n", &[(table, "2.5")]);
}

#[test]
fn other_advice_shows_every_reading() {
    let skip = "--ignore-extra-columns";
    let cases: [(_, _, &[_]); 10] = [
        ("real general", "1 10 1\n1 1e+01 5", &[("--trust-indices", "5")]),
        ("real general", "1 1 3\n1 1 5", &[("--recount", "5")]),
        ("real general", "1 1 1\n1 1 5\n1 1 2", &[("--recount", "7")]),
        ("real general", "2 2 1\n0 0 5", &[("--index-base 0", "5, 0")]),
        ("pattern general", "1 1 1\n1 1 5", &[("coordinate real general", "5"), (skip, "1")]),
        ("real general", "1 1 1\n1 1 5 6", &[("coordinate complex general", "5 6"), (skip, "5")]),
        ("real general", "1 1 2\n1 1 5\n1 1 2 x", &[(skip, "7")]),
        ("real symmetric", "2 2 2\n1 2 3\n2 1 3", &[("--as-general", "3, 3")]),
        ("real general", "1 1 1\n1 1 1e999", &[]),
        (
            "real skew-symmetric",
            "2 2 2\n1 1 1\n2 1 3",
            &[("coordinate real symmetric", "4, 3"), ("--as-general", "1, 3")],
        ),
    ];
    for (kind, rest, expected) in cases {
        assert_advice("spmv a", &file(&format!("coordinate {kind}"), rest), expected);
    }
    let sides = file("coordinate real symmetric", "3 3 2\n1 2 5\n3 1 7\n");
    let both = [("--trust-symmetry", "12, 5, 7"), ("--as-general", "5, 0, 7")];
    assert_advice("spmv - --stream", &sides, &both);
    let long = file("array complex general", "1 1\n9007199254740993 1\n");
    assert_advice("convert a -", &long, &[("-r z", "9007199254740992 1")]);
    let column = follow_advice("spmv a.tns", "a.tns", "1 5\n2 7\n");
    assert_eq!(column, [("--plain-tns".into(), "5, 7".into())]);
}

#[test]
fn the_advised_type_holds_the_value() {
    for (field, value, narrow, wide) in [
        ("real", "1e+300", "s", "d"),
        ("complex", "1e+300 1", "c", "z"),
        ("complex", "2 1", "d", "z"),
    ] {
        let text = file(&format!("array {field} general"), &format!("1 1\n{value}\n"));
        let folder = Folder::with(&[("a", &text)]);
        let refusal = folder.run(&format!("spmv a -r {narrow}"), "");
        assert!(refusal.stderr.contains(&format!("help: -r {wide} ")), "{refusal:?}");
        assert_eq!(folder.output(&format!("spmv a -r {wide}"), ""), text);
    }
}

#[test]
fn entries_on_both_sides_are_checked_in_a_file_and_trusted_in_a_pipe() {
    let text = file("coordinate pattern symmetric", "3 3 2\n1 2\n3 1\n");
    let folder = Folder::with(&[("a", &text)]);
    assert_eq!(folder.output("check a", ""), "a: ok\n");
    assert!(
        folder.run("check -", &text).stderr.starts_with("<stdin>:4:1: entries stand on both sides")
    );
    folder.output("check - --trust-symmetry", &text);
}

#[test]
fn check_goes_on_after_a_bad_file() {
    let folder =
        Folder::with(&[("twice", &file("coordinate pattern general", "2 2 2\n1 2\n1 2\n"))]);
    let outcome = folder.run("check missing . twice springs.mtx --no-duplicates", "");
    assert_eq!((outcome.status, &*outcome.stdout), (Some(1), "springs.mtx: ok\n"));
    for part in ["missing: ", ".: is a directory", "position (1, 2) is stored twice"] {
        assert!(outcome.stderr.contains(part), "{outcome:?}");
    }
}

#[test]
fn operands_that_do_not_fit_are_named() {
    let folder = Folder::with(&[("z", &file("array complex general", "1 1\n1 1\n"))]);
    for (arguments, status, part) in [
        ("spmv springs.mtx --x z", 1, "z is 1 x 1, but the product needs a vector of 5"),
        ("spmv z -r d", 1, "help: -r z"),
        ("spmv springs.mtx --max-memory 100", 1, "the budget is 100"),
        ("spmv springs.mtx -r s --alpha 1e99", 2, "--alpha does not fit f32"),
        ("spmv - --x -", 2, "standard input"),
        ("spmv springs.mtx --transposeA X", 2, "N, T or C"),
    ] {
        let outcome = folder.run(arguments, "");
        assert!(
            outcome.status == Some(status) && outcome.stderr.contains(part),
            "{arguments}: {outcome:?}"
        );
    }
}

#[test]
fn variables_are_checked() {
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (name, value, status) in
        [("SPARSELY_SIMD", lacking, 1), ("SPARSELY_SIMD", "sse", 2), ("SPARSELY_THREADS", "two", 2)]
    {
        let folder = Folder::with(&[]);
        let mut command = folder.command("check springs.mtx");
        command.env(name, value);
        let outcome = Outcome::of(command, b"");
        assert!(outcome.status == Some(status) && outcome.stderr.contains(name), "{outcome:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("a", &file("coordinate real general", "500000 1 0\n"))]);
    let mut child = folder.command("spmv a").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
