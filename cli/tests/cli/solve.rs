//! `solve` with a whole matrix, and its benchmarks.

use serde_json::Value;

use crate::{Folder, file};

fn folder() -> Folder {
    let (sparse, dense) =
        (|rest| file("coordinate real general", rest), |rest| file("array real general", rest));
    Folder::with(&[
        ("general", &sparse("2 2 3\n1 2 2\n2 1 4\n2 2 1\n")),
        ("indefinite", &sparse("2 2 4\n1 1 1\n1 2 3\n2 1 3\n2 2 1\n")),
        ("singular", &sparse("2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 4\n")),
        ("tall", &sparse("2 1 2\n1 1 1\n2 1 1\n")),
        ("infinite", &sparse("2 2 2\n1 2 1\n2 1 inf\n")),
        ("b", &dense("2 1\n4\n6\n")),
        ("x", &dense("2 1\n1\n2\n")),
        ("nan", &dense("2 1\n1\nnan\n")),
    ])
}

fn numbers(text: &str) -> Vec<f64> {
    text.lines().skip(2).map(|line| line.parse().unwrap()).collect()
}

#[test]
fn one_line_gives_the_method_the_iterations_and_the_residual() {
    for (command, expected, line) in [
        ("general b", &[1.0, 2.0][..], "lu: 1 iteration, residual 0.0e0"),
        ("general", &[0.125, 0.5], "lu: 1 iteration"),
        ("general b --transposeA T", &[2.5, 1.0], "lu: 1 iteration"),
        ("general b --x0 x --method gmres", &[1.0, 2.0], "gmres: 0 iterations"),
        ("indefinite b -r s", &[1.75, 0.75], "cholesky was given up"),
        ("tall b", &[5.0], "least squares by lsqr"),
    ] {
        let outcome = folder().run(&format!("solve {command}"), "");
        assert!(
            outcome.stderr.contains(line) && outcome.stderr.lines().count() == 1,
            "{outcome:?}"
        );
        let found = numbers(&outcome.stdout);
        assert!(
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_failure_names_its_cause_and_what_to_try_and_writes_nothing() {
    for (command, status, cause, help) in [
        ("singular b", 1, "A is singular", "--method lsqr"),
        ("indefinite b --method cg --preconditioner none", 1, "not positive definite", "minres"),
        ("indefinite b --method cholesky", 1, "not positive", "ldlt"),
        ("general b --method cg", 1, "(1, 2) does not match (2, 1)", "gmres"),
        (
            "L2D:9x9 --method cg --preconditioner jacobi --max-iterations 2",
            1,
            "2 iterations",
            "--max-iterations",
        ),
        ("L3D:20x20x20 --method cholesky --max-memory 5M", 1, "budget", "--max-memory"),
        ("infinite b", 1, "row 2 of A", "infinity"),
        ("general nan", 1, "row 2 of B", "NaN"),
        ("springs.mtx b", 1, "B is 2 x 1", "5 x 1"),
        ("general b --method lu --preconditioner amg", 2, "`amg`", "`lu`"),
        ("general b --uplo L --rtol 1e-3", 2, "--uplo", "tolerance"),
        ("general b --rtol=-1", 2, "--rtol", "not negative"),
    ] {
        let folder = folder();
        let outcome = folder.run(&format!("solve {command} -o out"), "");
        assert!(
            outcome.status == Some(status)
                && outcome.stderr.contains(cause)
                && outcome.stderr.contains(help),
            "{outcome:?}"
        );
        assert!(!folder.0.path().join("out").exists());
    }
}

#[test]
fn the_report_tells_of_success_and_of_failure() {
    for (matrix, converged, method) in [("indefinite", true, "ldlt"), ("singular", false, "lu")] {
        let folder = folder();
        folder.run(&format!("solve {matrix} b --report r.json"), "");
        let report: Value =
            serde_json::from_slice(&std::fs::read(folder.0.path().join("r.json")).unwrap())
                .unwrap();
        assert_eq!((&report["converged"], &report["method"]), (&converged.into(), &method.into()));
        assert_eq!(report["abandoned"][0]["method"], "cholesky");
        assert_eq!(report["relative_residual"].as_f64().unwrap() <= 1e-8, converged);
    }
}

#[test]
fn benchmarks_solve() {
    for job in ["solve", "refactor --method lu"] {
        let report = folder().output(&format!("bench --mtx general --rhs b --json -f {job}"), "");
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["checksum"], 3.0, "{job}");
    }
    assert_eq!(folder().run("bench --mtx singular --rhs b -f solve", "").status, Some(1));
}

#[test]
fn an_amgx_system_brings_its_right_hand_side() {
    let system = file("coordinate real general", "%%AMGX rhs\n2 2 2\n1 1 2\n2 2 4\n2\n6\n20\n");
    let folder = Folder::with(&[("system", &system), ("b", "2\n8\n")]);
    assert_eq!(numbers(&folder.output("solve -", &system)), [3.0, 5.0]);
    assert_eq!(numbers(&folder.output("solve system b", "")), [1.0, 2.0]);
    let copy = folder.run("convert system -", "");
    assert_eq!(copy.stdout, file("coordinate real general", "2 2 2\n1 1 2\n2 2 4\n"));
    assert!(copy.stderr.contains("not the right-hand side"), "{copy:?}");
}
