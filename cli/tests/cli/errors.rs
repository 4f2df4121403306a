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

#[test]
fn each_named_option_reads_its_file() {
    let cases = [
        (file("coordinate real general", "2 2 1\n0 0 5"), "--index-base 0"),
        (file("coordinate pattern general", "2 2 1\n1 1 5"), "--ignore-extra-columns"),
        (file("coordinate pattern symmetric", "2 2 2\n1 2\n2 1"), "--as-general"),
        ("2 2 1\n1 1 5".into(), "--header matrix~coordinate~real~general"),
    ];
    for (text, option) in cases {
        let folder = Folder::with(&[("a", &text)]);
        for command in ["check a", "info a", "spmv a", "convert a -"] {
            let outcome = folder.run(command, "");
            let flag = option.split(' ').next().unwrap();
            assert!(
                outcome.status == Some(1) && outcome.stderr.contains(flag),
                "{command}: {outcome:?}"
            );
            folder.output(&format!("{command} {option}"), "");
        }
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
