//! `add`, `extract`, `reorder`, `multiply --transposeB` and `convert --drop-zeros`.

use crate::{Folder, file};

fn real(rest: &str) -> String {
    file("coordinate real general", rest)
}

/// A is [1 0 2; 0 3 0], and B is [0 4 2; 0 0 5].
fn folder() -> Folder {
    Folder::with(&[
        ("a.mtx", &real("2 3 3\n2 2 3\n1 1 1\n1 3 2\n")),
        ("b.mtx", &real("2 3 3\n1 2 4\n1 3 2\n2 3 5\n")),
    ])
}

#[test]
fn add_keeps_entries_that_cancel() {
    let folder = folder();
    assert_eq!(
        folder.output("add a.mtx b.mtx --beta -1", ""),
        real("2 3 5\n1 1 1\n1 2 -4\n1 3 0\n2 2 3\n2 3 -5\n")
    );
    let complex = file("coordinate complex general", "2 3 3\n1 1 2 1\n1 3 4 2\n2 2 6 3\n");
    assert_eq!(folder.output("add a.mtx a.mtx --alpha 1+1i", ""), complex);
}

#[test]
fn add_and_the_sums_refuse_other_shapes_and_overflow() {
    let (folder, huge) = (folder(), real("2 3 2\n2 1 1e308\n2 2 1e308\n"));
    for (command, message) in [
        ("add a.mtx springs.mtx", "B is 5 x 5, but must be 2 x 3"),
        ("add a.mtx - --beta 2", "row 2 of the result"),
        ("extract - row-sums", "row 2 of the result"),
    ] {
        let outcome = folder.run(command, &huge);
        assert!(
            outcome.status == Some(1)
                && outcome.stdout.is_empty()
                && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}

#[test]
fn extract_takes_each_part() {
    let (folder, column) = (folder(), |rest| file("array real general", rest));
    for (part, expected) in [
        ("diagonal", column("2 1\n1\n3\n")),
        ("row-sums", column("2 1\n3\n3\n")),
        ("col-sums", column("3 1\n1\n3\n2\n")),
        ("lower", real("2 3 2\n1 1 1\n2 2 3\n")),
        ("upper", real("2 3 3\n1 1 1\n1 3 2\n2 2 3\n")),
    ] {
        assert_eq!(folder.output(&format!("extract a.mtx {part}"), ""), expected);
    }
}

#[test]
fn extract_expands_a_symmetry_and_rounds_no_integer() {
    let (folder, big) = (folder(), "9007199254740993");
    let a = file("coordinate integer skew-symmetric", &format!("2 2 1\n2 1 {big}\n"));
    assert_eq!(
        folder.output("extract - upper", a),
        file("coordinate integer general", &format!("2 2 1\n1 2 -{big}\n"))
    );
    let a = file("coordinate integer general", &format!("2 2 1\n2 2 {big}\n"));
    assert_eq!(
        folder.output("extract - diagonal", a),
        file("array integer general", &format!("2 1\n0\n{big}\n"))
    );
}

#[test]
fn reorder_renumbers_as_its_permutation_says() {
    // The path 3 - 1 - 5 - 2 - 4, with values that name their positions.
    let edges = [(3, 1), (1, 5), (5, 2), (2, 4), (4, 4)];
    let a = real(
        &edges
            .iter()
            .fold("5 5 5\n".to_owned(), |text, (i, j)| text + &format!("{i} {j} {i}{j}\n")),
    );
    let folder = Folder::with(&[("a.mtx", &a)]);
    let numbers = |text: &str| -> Vec<Vec<usize>> {
        text.lines()
            .skip(2)
            .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect())
            .collect()
    };
    for by in ["rcm", "amd"] {
        let entries =
            numbers(&folder.output(&format!("reorder a.mtx - --by {by} --permutation p.mtx"), ""));
        let p = std::fs::read_to_string(folder.0.path().join("p.mtx")).unwrap();
        assert!(p.starts_with(&file("array integer general", "5 1\n")) && entries.len() == 5);
        let old = numbers(&p).concat();
        assert!(entries.iter().all(|at| at[2] == 10 * old[at[0] - 1] + old[at[1] - 1]));
        assert!(by != "rcm" || entries.iter().all(|at| at[0].abs_diff(at[1]) <= 1));
    }
}

#[test]
fn reorder_writes_no_file_over_another() {
    let folder = folder();
    for rest in
        ["out.mtx --permutation ./out.mtx", "- --permutation -", "- --permutation springs.mtx"]
    {
        assert_eq!(
            folder.run(&format!("reorder springs.mtx {rest} --by rcm"), "").status,
            Some(2),
            "{rest}"
        );
    }
    assert!(folder.run("reorder a.mtx - --by amd", "").stderr.contains("not square"));
}

#[test]
fn multiply_transposes_a_sparse_or_a_dense_b() {
    let folder = folder();
    assert_eq!(
        folder.output("multiply a.mtx b.mtx --transposeB T", ""),
        real("2 2 3\n1 1 4\n1 2 10\n2 1 12\n")
    );
    let b = file("array complex general", "1 3\n1 1\n10 2\n100 0\n");
    assert_eq!(
        folder.output("multiply a.mtx - --transposeB C", b),
        file("array complex general", "2 1\n201 -1\n30 -6\n")
    );
}

#[test]
fn convert_drops_zeros() {
    let (folder, symmetric) = (folder(), |rest| file("coordinate real symmetric", rest));
    let a = symmetric("2 2 4\n2 1 7\n1 1 -0\n2 2 1\n2 2 -1\n");
    assert_eq!(
        folder.output("convert - - --drop-zeros", &a),
        symmetric("2 2 3\n2 1 7\n2 2 1\n2 2 -1\n")
    );
    let nonzero = real("2 2 2\n1 2 7\n2 1 7\n");
    assert_eq!(folder.output("convert - - --drop-zeros --expand", &a), nonzero);
    for flags in ["", " --format csc"] {
        folder.output(&format!("convert - a.bin --drop-zeros{flags}"), &a);
        assert_eq!(folder.output("convert a.bin - --expand", ""), nonzero);
    }
    let dense = file("array real symmetric", "2 2\n0\n7\n0\n");
    assert_eq!(folder.output("convert - - --drop-zeros", dense), symmetric("2 2 1\n2 1 7\n"));
}
