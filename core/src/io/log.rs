//! The `defmt::Format`s that are not derived.

use defmt::{Format, Formatter, write};

use crate::{binary, mtx};

/// The error of a source or a sink. `Infallible`'s own format would bring a panic path.
struct IoError<'a, E>(&'a E);

impl<E: Format> Format for IoError<'_, E> {
    fn format(&self, f: Formatter<'_>) {
        let has_values = size_of::<Option<E>>() > 0;
        if has_values {
            write!(f, "{}", self.0);
        }
    }
}

impl Format for mtx::Error {
    fn format(&self, f: Formatter<'_>) {
        let mtx::Place { line, column } = self.place();
        write!(f, "{=u64}:{=u64}: {} {=[u8]:a}", line, column, self.cause(), self.excerpt());
    }
}

#[cfg(feature = "embedded-io-0_7")]
impl<E: Format> Format for crate::io_0_7::ReadError<E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Source(error) => write!(f, "Source({})", IoError(error)),
            Self::End => write!(f, "End"),
            Self::Parse(error) => write!(f, "Parse({})", error),
            Self::Capacity { needed } => write!(f, "Capacity {{ needed: {} }}", needed),
            Self::IndexOverflow { shape } => write!(f, "IndexOverflow {{ shape: {} }}", shape),
        }
    }
}

impl<E: Format> Format for mtx::WriteError<E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Sink(error) => write!(f, "Sink({})", IoError(error)),
            Self::Stalled => write!(f, "Stalled"),
            Self::Mismatch { entry, mismatch } => {
                write!(f, "Mismatch {{ entry: {}, mismatch: {} }}", entry, mismatch);
            }
        }
    }
}

impl<E: Format> Format for binary::WriteError<E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Sink(error) => write!(f, "Sink({})", IoError(error)),
            Self::Inexact(number) => write!(f, "Inexact({})", number),
            Self::TooLarge => write!(f, "TooLarge"),
            Self::BadName => write!(f, "BadName"),
            Self::Unsuitable { needs } => write!(f, "Unsuitable {{ needs: {=str} }}", needs),
        }
    }
}

impl Format for binary::Record {
    fn format(&self, f: Formatter<'_>) {
        let (file, kind, shape) = (self.file_kind(), self.kind(), self.shape());
        write!(f, "{} record of {} {} in {}", kind, shape, self.value_type(), file);
    }
}
