//! The memory budget covers all that a command holds.

use std::process::Command;

use crate::{Folder, Outcome, file};

/// The `--max-memory` that a refusal advises.
#[track_caller]
fn advised(outcome: &Outcome) -> String {
    assert_eq!(outcome.status, Some(1), "{outcome:?}");
    let advice = outcome.stderr.split("--max-memory ").nth(1);
    advice.unwrap_or_else(|| panic!("{outcome:?}")).split(' ').next().unwrap().into()
}

#[test]
fn operands_count_beside_the_result() {
    // CSR takes 8 MB, ELL 6 MB, and x and y 4 MB each: any one of them would fit.
    let folder = Folder::with(&[]);
    folder.output("generate L2D --dimx 1 --dimy 200000 -o a.bin", "");
    let outcome = folder.run("spmv a.bin --format ell --max-memory 12M", "");
    let budget = advised(&outcome);
    let result = folder.output(&format!("spmv a.bin --format ell --max-memory {budget}"), "");
    assert_eq!(result, folder.output("spmv a.bin", ""));
}

#[test]
fn threads_never_decide_and_the_advised_budget_is_enough() {
    // Each thread needs a sum for each of B's million columns.
    let entries = |col: fn(usize) -> usize| -> String {
        (1..=60_000).map(|row| format!("{row} {}\n", col(row))).collect()
    };
    let a =
        file("coordinate pattern general", &format!("60000 60000 60000\n{}", entries(|row| row)));
    let b = format!("60000 1000000 60000\n{}", entries(|row| 16 * row));
    let folder = Folder::with(&[("a", &a), ("b", &file("coordinate pattern general", &b))]);
    let expected = folder.output("multiply a b", "");
    for threads in [1, 24] {
        let command = format!("multiply a b --threads {threads} --max-memory");
        let budget = advised(&folder.run(&format!("{command} 6M"), ""));
        assert!(budget.trim_end_matches('M').parse::<u32>().unwrap() < 16, "{budget}");
        assert!(folder.output(&format!("{command} {budget}"), "") == expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_data_is_an_error_and_no_abort() {
    let folder = Folder::with(&[]);
    for arguments in
        ["spmv L2D:1000x1000", "embed L2D:1000x1000 --name a", "multiply L2D:400x400 L2D:400x400"]
    {
        let mut command = Command::new("sh");
        let script = format!("ulimit -d 50000; exec \"$0\" {arguments} --threads 1 >/dev/null");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_sparsely")]).current_dir(&folder.0);
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains("needs"),
            "{arguments}: {message}"
        );
    }
}
