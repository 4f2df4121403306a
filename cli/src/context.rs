//! What every command starts from: settings, and files by the names that the user gave.

use std::io::{self, IsTerminal};
use std::path::Path;

use sparsely_std::env::ProcessEnvironment;
use sparsely_std::mtx::{Field, Header};
use sparsely_std::{Complex, FileError, Load, ReadOptions, Reader, Save, Settings, SettingsError};
use sparsely_std::{Value, WriteOptions};

use crate::failure::Failure;
use crate::memory;
use crate::progress::{Reporter, while_writing};
use crate::reading::ReadFlags;
use crate::reading::SourceKind;

pub struct Context {
    pub settings: Settings,
    flags: ReadFlags,
}

/// A file whose header has been read, and its name for errors.
pub struct Operand<'a> {
    pub reader: Reader<'static>,
    pub name: &'a Path,
    /// What flags call it, if the command has other operands.
    role: Option<&'static str>,
}

impl Context {
    /// The environment's settings, overruled by the flags of a command with one operand.
    pub fn new(flags: &ReadFlags) -> Result<Self, Failure> {
        Self::for_operands(flags, &["A"])
    }

    pub fn for_operands(flags: &ReadFlags, operands: &[&str]) -> Result<Self, Failure> {
        flags.check_names(operands)?;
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
            memory::enforce(bytes);
        }
        let reporter = Reporter::new("sparsely".as_ref(), false);
        let settings = settings.memory_in_use(memory::in_use);
        let settings = settings.report_to(move |report| reporter.show(report));
        Ok(Self { settings, flags: flags.clone() })
    }

    /// Opens the only operand: a file, a generator, or with `-` standard input.
    pub fn open<'a>(
        &self,
        path: &'a Path,
        options: ReadOptions<'_>,
    ) -> Result<Operand<'a>, Failure> {
        let reader = open_reader(path, options, &self.settings_for(path));
        let operand = Operand::new(reader, display_name(path), None)?;
        self.flags.check_effect(&[SourceKind::of(&operand.reader)])?;
        Ok(operand)
    }

    /// Settings that report under the name of `path`.
    pub fn settings_for(&self, path: &Path) -> Settings {
        let is_typed = path == Path::new("-") && io::stdin().is_terminal();
        let reporter = Reporter::new(display_name(path), is_typed);
        self.settings.clone().report_to(move |report| reporter.show(report))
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

pub fn open_reader(
    path: &Path,
    options: ReadOptions<'_>,
    settings: &Settings,
) -> Result<Reader<'static>, FileError> {
    match crate::generate::named(path) {
        Some((init, factory)) => factory.open(init, options, settings),
        None if path == Path::new("-") => Reader::new(io::stdin(), options, settings),
        None => Reader::open(path, options, settings),
    }
}

/// What messages call the input at `path`.
pub fn display_name(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("<stdin>") } else { path }
}

impl<'a> Operand<'a> {
    pub fn new(
        reader: Result<Reader<'static>, FileError>,
        name: &'a Path,
        role: Option<&'static str>,
    ) -> Result<Self, Failure> {
        let reader = reader.map_err(|error| Failure::File(error.in_file(name), role))?;
        Ok(Self { reader, name, role })
    }

    /// Hands the reader to `work`, and says of any error that it is this operand's.
    pub fn read<R>(
        self,
        work: impl FnOnce(Reader<'static>) -> Result<R, FileError>,
    ) -> Result<R, Failure> {
        work(self.reader).map_err(|error| Failure::File(error.in_file(self.name), self.role))
    }

    pub fn header(&self) -> Header {
        self.reader.header()
    }

    pub fn is_complex(&self) -> bool {
        self.header().field() == Field::Complex
    }

    pub fn load<M: Load>(self) -> Result<M, Failure> {
        self.read(Reader::load)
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
