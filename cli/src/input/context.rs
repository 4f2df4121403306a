//! What every command starts from: settings, and files by the names that the user gave.

use std::io::{self, IsTerminal};
use std::path::Path;

use sparsely_std::env::ProcessEnvironment;
use sparsely_std::{FileError, ReadOptions, Save, Settings, SettingsError, WriteOptions};

use super::flag::SourceKind;
use super::flags::ReadFlags;
use super::operand::Operand;
use super::source::{display_name, is_stdio, open_reader};
use crate::failure::Failure;
use crate::process::memory;
use crate::terminal::progress::{Reporter, while_writing};

pub struct Context {
    pub settings: Settings,
    flags: ReadFlags,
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
        memory::allow_rounding(settings.get_max_memory());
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
        let is_typed = is_stdio(path) && io::stdin().is_terminal();
        let reporter = Reporter::new(display_name(path), is_typed);
        self.settings.clone().report_to(move |report| reporter.show(report))
    }

    /// Writes a file, or with `-` standard output.
    pub fn save(
        &self,
        path: &Path,
        matrix: &dyn Save,
        options: WriteOptions<'_>,
    ) -> Result<(), FileError> {
        if !is_stdio(path) {
            return while_writing(path, || options.save(path, matrix, &self.settings));
        }
        let written = options.save_to(io::stdout().lock(), matrix, &self.settings);
        written.map_err(|error| error.in_file("<stdout>"))
    }
}
