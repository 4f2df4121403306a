//! What every command starts from: settings, and files by the names that the user gave.

use std::io::{self, IsTerminal};
use std::path::Path;

use sparsely_std::env::ProcessEnvironment;
use sparsely_std::mtx::{Field, Header};
use sparsely_std::{Complex, FileError, Load, ReadOptions, Reader, Save, Settings, SettingsError};
use sparsely_std::{Value, WriteOptions};

use crate::failure::Failure;
use crate::flags::ReadFlags;
use crate::progress::{Reporter, while_writing};

pub struct Context {
    pub settings: Settings,
}

/// A file whose header has been read, and its name for errors.
pub struct Operand<'a> {
    pub reader: Reader<'static>,
    pub name: &'a Path,
}

impl Context {
    /// The environment's settings, overruled by flags.
    pub fn new(flags: &ReadFlags) -> Result<Self, Failure> {
        let mut settings =
            Settings::from_env(&ProcessEnvironment::capture()).map_err(|error| match error {
                SettingsError::Simd(_) => Failure::Operation(error.to_string()),
                _ => Failure::Usage(error.to_string()),
            })?;
        if let Some(threads) = flags.threads {
            settings = settings.threads(threads);
        }
        if let Some(bytes) = flags.max_memory {
            settings = settings.max_memory(bytes);
        }
        let reporter = Reporter::new("sparsely".as_ref(), false);
        Ok(Self { settings: settings.report_to(move |report| reporter.show(report)) })
    }

    /// Opens a file, a generator, or with `-` standard input.
    pub fn open<'a>(
        &self,
        path: &'a Path,
        options: ReadOptions<'_>,
    ) -> Result<Operand<'a>, FileError> {
        let is_standard = path == "-";
        let name = if is_standard { Path::new("<stdin>") } else { path };
        let reporter = Reporter::new(name, is_standard && io::stdin().is_terminal());
        let settings = self.settings.clone().report_to(move |report| reporter.show(report));
        let reader = match crate::generate::named(path) {
            Some((init, factory)) => factory.open(init, options, &settings),
            None if is_standard => Reader::new(io::stdin(), options, &settings),
            None => Reader::open(path, options, &settings),
        };
        Ok(Operand { reader: reader.map_err(|error| error.in_file(name))?, name })
    }

    /// Writes a file, or with `-` standard output.
    pub fn save(
        &self,
        path: &Path,
        matrix: &impl Save,
        options: WriteOptions<'_>,
    ) -> Result<(), FileError> {
        if path != "-" {
            return while_writing(path, || options.save(path, matrix, &self.settings));
        }
        let written = options.save_to(io::stdout().lock(), matrix, &self.settings);
        written.map_err(|error| error.in_file("<stdout>"))
    }
}

impl Operand<'_> {
    pub fn header(&self) -> Header {
        self.reader.header()
    }

    pub fn is_complex(&self) -> bool {
        self.header().field() == Field::Complex
    }

    pub fn load<M: Load>(self) -> Result<M, FileError> {
        self.reader.load().map_err(|error| error.in_file(self.name))
    }

    /// Hands the rows and the columns of all entries to `visit`, a batch at a time.
    pub fn for_each_position(self, visit: &mut Visit<'_>) -> Result<(), Failure> {
        if self.is_complex() {
            self.visit_as::<Complex<f64>>(visit)
        } else {
            self.visit_as::<f64>(visit)
        }
    }

    fn visit_as<T: Value>(self, visit: &mut Visit<'_>) -> Result<(), Failure> {
        let named = |error: FileError| error.in_file(self.name);
        for batch in self.reader.batches::<T, u64>().map_err(named)? {
            let batch = batch.map_err(named)?;
            visit(batch.pattern().rows(), batch.pattern().cols())?;
        }
        Ok(())
    }
}

type Visit<'a> = dyn FnMut(&[u64], &[u64]) -> Result<(), Failure> + 'a;

/// Fails if more than one of `paths` is standard input.
pub fn check_one_stdin<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    match paths.into_iter().filter(|&path| path == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::Usage("only one file can come from standard input".into())),
    }
}
