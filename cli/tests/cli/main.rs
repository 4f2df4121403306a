//! The commands, as a user runs them.

mod algebra;
mod embed;
mod errors;
#[cfg(target_os = "linux")]
mod gpu;
mod help;
mod info;
mod memory;
mod operands;
mod operations;
mod reading;
mod released;
mod results;
mod solve;
mod sources;
#[cfg(target_os = "linux")]
mod terminal;
mod upstream;
mod writing;

use std::io::Write;
use std::process::{Command, Stdio};

const SPRINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/springs.mtx");

/// A file whose banner has these last three words.
fn file(kind: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{rest}")
}

/// A folder to run commands in.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(SPRINGS, folder.path().join("springs.mtx")).unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sparsely"));
        command.args(arguments.split(' ').map(|word| word.replace('~', " "))).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `arguments`, in which `~` is a blank within a word.
    fn run(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Outcome {
        Outcome::of(self.command(arguments), stdin.as_ref())
    }

    #[track_caller]
    fn output(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> String {
        let outcome = self.run(arguments, stdin);
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
        outcome.stdout
    }
}

impl Outcome {
    fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that fails early leaves its input unread.
            scope.spawn(move || stdin.write_all(input).is_ok());
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { status: output.status.code(), stdout, stderr }
    }
}
