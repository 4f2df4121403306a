//! How a command fails: what it says, and its exit status.

use std::process::ExitCode;
use std::{fmt, io};

use sparsely_std::mtx::{Banner, Cause, Remedy};
use sparsely_std::{Error, FileError, FileErrorKind, OutOfMemory, TextForm, binary, tns};

use crate::process::memory::budget_for;
use crate::terminal::{Printable, Spelling, say};

const ALLOWS_THAT_MUCH: &str = "allows that much";

#[derive(Debug)]
pub enum Failure {
    /// A file could not be read or written. Where a command has several operands, this one is named.
    File(FileError, Option<&'static str>),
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
            Self::File(error, _) if is_closed_pipe(error) => return ExitCode::SUCCESS,
            Self::File(error, operand) if matches!(error.kind(), FileErrorKind::Ending { .. }) => {
                (Explained(error, *operand).to_string(), 2)
            }
            Self::File(error, operand) => (Explained(error, *operand).to_string(), 1),
            Self::Operation(text) => (format!("sparsely: {text}"), 1),
            Self::Usage(text) => (format!("sparsely: {text}"), 2),
            Self::Reported => return ExitCode::FAILURE,
        };
        say(&text);
        ExitCode::from(status)
    }
}

fn is_closed_pipe(error: &FileError) -> bool {
    matches!(error.kind(), FileErrorKind::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::File(error, None)
    }
}

/// Commands use [`io::Error`] for standard output alone; files have a [`FileError`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::File(FileError::from(error).in_file("<stdout>"), None)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Operation(match error {
            Error::Budget { needed, .. } => {
                format!("{error}\nhelp: --max-memory {} {ALLOWS_THAT_MUCH}", budget_for(needed))
            }
            _ => error.to_string(),
        })
    }
}

impl From<sparsely_gpu::Error> for Failure {
    fn from(error: sparsely_gpu::Error) -> Self {
        match error {
            sparsely_gpu::Error::Matrix(error) => error.into(),
            _ => Self::Operation(error.to_string()),
        }
    }
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        match error.budget {
            Some(_) => Error::from(error).into(),
            None => Self::Operation(error.to_string()),
        }
    }
}

/// An error, its line with a mark under the place, and the option that would help.
struct Explained<'a>(&'a FileError, Option<&'a str>);

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(error, operand) = *self;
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
        for Advice { flag: name, value, effect } in advice(error) {
            let operand = operand.filter(|_| !matches!(name, "-r" | "--max-memory"));
            write!(f, "\nhelp: {} {effect}", Spelling { name, operand, value: value.as_deref() })?;
        }
        Ok(())
    }
}

/// A flag with its value, and what it does.
struct Advice {
    flag: &'static str,
    value: Option<String>,
    effect: &'static str,
}

impl Advice {
    fn new(flag: &'static str, value: Option<&str>, effect: &'static str) -> Self {
        Self { flag, value: value.map(String::from), effect }
    }

    fn header(banner: &Banner, effect: &'static str) -> Self {
        let words = banner.to_string().replace("%%MatrixMarket ", "");
        Self::new("--header", Some(&words), effect)
    }
}

/// Every reading that the file leaves open. Where the flags give none that is right, there is none.
fn advice(error: &FileError) -> Vec<Advice> {
    let headers = |effect| error.banners().iter().map(move |banner| Advice::header(banner, effect));
    let flag = |flag, effect| Advice::new(flag, None, effect);
    let as_general =
        flag("--as-general", "adds no mirror images, if the file holds the whole matrix");
    let forms = error.text_forms().iter().map(|form| {
        let effect = match form {
            TextForm::Triplets => "reads it, if each line is a row, a column and a value",
            TextForm::Edges => "reads it, if each line is an edge of a graph",
            _ => "reads it, if each line is a whole row",
        };
        Advice::new("--from", Some(form.as_str()), effect)
    });
    match error.remedy() {
        Some(Remedy::IndexBaseZero) => {
            vec![Advice::new("--index-base", Some("0"), "reads a file that counts from zero")]
        }
        Some(Remedy::IgnoreExtraColumns) => {
            let skip =
                flag("--ignore-extra-columns", "skips the extra fields, if they mean nothing");
            headers("reads the extra fields, if they belong to the value").chain([skip]).collect()
        }
        Some(Remedy::AsGeneral) => {
            headers("reads it, if it is one triangle of that kind").chain([as_general]).collect()
        }
        Some(Remedy::TrustSymmetry) => {
            vec![flag("--trust-symmetry", "goes on, if each pair is stored once"), as_general]
        }
        Some(Remedy::TrustIndices) => {
            vec![flag("--trust-indices", "reads it, if it is exact, as R's are")]
        }
        Some(Remedy::Recount) => {
            vec![flag("--recount", "reads the entries that are there, if none is missing")]
        }
        Some(Remedy::Banner) if error.banners().len() == 1 => {
            headers("fits the data").chain(forms).collect()
        }
        Some(Remedy::Banner) => {
            headers("is one of the banners that fit the data").chain(forms).collect()
        }
        _ => advice_for_kind(error.kind()).into_iter().chain(forms).collect(),
    }
}

fn advice_for_kind(kind: &FileErrorKind) -> Option<Advice> {
    let (flag, value, effect) = match kind {
        FileErrorKind::Memory(OutOfMemory { needed, budget: Some(_), .. }) => {
            return Some(Advice::new("--max-memory", Some(&budget_for(*needed)), ALLOWS_THAT_MUCH));
        }
        FileErrorKind::Member(all) if !all.names().is_empty() => {
            ("--member", Some("PATH"), "chooses one")
        }
        FileErrorKind::Record(_) => {
            ("--record", Some("NAME"), "chooses one, as does its number from 1")
        }
        FileErrorKind::Matrix(Error::Duplicate { .. }) | FileErrorKind::TensorDuplicate(_) => {
            ("--no-duplicates", None, "refuses this; without it, they add up")
        }
        FileErrorKind::Encode(binary::WriteError::Inexact(binary::NumberType::F64)) => {
            ("-r", Some("d"), "lets it round")
        }
        FileErrorKind::Binary(error) => match error.cause() {
            binary::Cause::UnknownOrder => {
                ("--record-order", Some("col"), "reads it if rocALUTION wrote it, and row if not")
            }
            binary::Cause::Unrepresentable { target: "f32" | "f64" | "complex f32" } => {
                ("-r", Some("z"), "computes with complex f64")
            }
            _ => return None,
        },
        FileErrorKind::Parse(error) => match error.cause() {
            Cause::Tensor(tns::Cause::SizeCount { found: 2, .. }) => {
                ("--plain-tns", None, "reads it, if it is a tensor of rank 1 without a header")
            }
            Cause::OutOfRange { target: "f32" } => ("-r", Some("d"), "computes with f64"),
            Cause::ComplexForReal { target: "f32" | "f64" }
            | Cause::OutOfRange { target: "complex f32" } => {
                ("-r", Some("z"), "computes with complex f64")
            }
            Cause::RoundedInteger { target: "complex f64" } => ("-r", Some("z"), "lets it round"),
            _ => return None,
        },
        _ => return None,
    };
    Some(Advice::new(flag, value, effect))
}
