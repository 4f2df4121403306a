//! How a command fails: what it says, and its exit status.

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};
use std::path::Path;
use std::process::ExitCode;

use sparsely_std::mtx::{Cause, Remedy};
use sparsely_std::{Error, FileError, FileErrorKind, OutOfMemory, binary, tns};

#[derive(Debug)]
pub enum Failure {
    /// A file could not be read or written.
    File(FileError),
    /// An operation failed.
    Operation(String),
    /// The command line or the environment asks for something that makes no sense.
    Usage(String),
    /// What went wrong has been said already.
    Reported,
}

impl Failure {
    /// Explains the failure on standard error.
    pub fn report(&self) -> ExitCode {
        let (text, status) = match self {
            Self::File(error) if is_closed_pipe(error) => return ExitCode::SUCCESS,
            Self::File(error) => (Explained(error).to_string(), 1),
            Self::Operation(text) => (format!("sparsely: {text}"), 1),
            Self::Usage(text) => (format!("sparsely: {text}"), 2),
            Self::Reported => return ExitCode::FAILURE,
        };
        say(&text);
        ExitCode::from(status)
    }
}

/// Prints to standard error. If that fails too, nobody is left to tell.
pub fn say(text: &dyn fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn is_closed_pipe(error: &FileError) -> bool {
    matches!(error.kind(), FileErrorKind::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

/// Commands use [`io::Error`] for standard output alone; files have a [`FileError`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::File(FileError::from(error).in_file("<stdout>"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Operation(error.to_string())
    }
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        Self::Operation(error.to_string())
    }
}

/// An error, its line with a mark under the place, and the option that would help.
struct Explained<'a>(&'a FileError);

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(error) = self;
        write!(f, "{}", Printable(error.to_string().as_bytes()))?;
        if let Some(place) = error.place().filter(|_| !error.line().is_empty()) {
            let number = place.line.to_string();
            write!(f, "\n {number} | {}", Printable(error.line()))?;
            let before =
                usize::try_from(place.column - 1).ok().and_then(|len| error.line().get(..len));
            if let Some(before) = before {
                let indent = Printable(before).to_string().chars().count();
                write!(f, "\n {:1$} | {0:indent$}^", "", number.len())?;
            }
        }
        help(error).map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))
    }
}

fn help(error: &FileError) -> Option<&'static str> {
    Some(match (error.remedy(), error.kind()) {
        (Some(Remedy::IndexBaseZero), _) => "--index-base 0 reads a file that counts from zero",
        (Some(Remedy::IgnoreExtraColumns), _) => "--ignore-extra-columns skips the extra fields",
        (Some(Remedy::AsGeneral), _) => {
            "--as-general reads the entries as they stand, without the symmetry"
        }
        (Some(Remedy::TrustSymmetry), _) => "--trust-symmetry goes on, if each pair is stored once",
        (Some(Remedy::Banner), _) => "--header 'matrix coordinate real general' supplies a banner",
        (_, FileErrorKind::Memory(OutOfMemory { budget: Some(_), .. })) => {
            "--max-memory sets the budget, and --lean loads in less"
        }
        (_, FileErrorKind::Member(_)) => "--member PATH chooses one",
        (_, FileErrorKind::Record(_)) => "--record NAME chooses one",
        (_, FileErrorKind::Binary(error)) => match error.cause() {
            binary::Cause::Unrepresentable { .. } => "-r z computes with complex f64",
            _ => return None,
        },
        (_, FileErrorKind::Matrix(Error::Duplicate { .. })) => {
            "without --no-duplicates, they are summed"
        }
        (_, FileErrorKind::Parse(error)) => match error.cause() {
            Cause::Tensor(tns::Cause::SizeCount { found: 2, .. }) => {
                "--plain-tns reads a tensor of rank 1 that has no header"
            }
            Cause::ComplexForReal { .. } => "-r z computes with complex numbers",
            Cause::OutOfRange { target: "f32" | "complex f32" } => "-r d or -r z computes with f64",
            _ => return None,
        },
        _ => return None,
    })
}

/// Text from a file, with whatever a terminal might act on escaped.
pub struct Printable<'a>(pub &'a [u8]);

impl<'a> Printable<'a> {
    pub fn path(path: &'a Path) -> Self {
        Self(path.as_os_str().as_encoded_bytes())
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\t' => f.write_char(' '),
                    '\\' | '\'' | '"' => f.write_char(character),
                    _ => write!(f, "{}", character.escape_debug()),
                }?;
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}
