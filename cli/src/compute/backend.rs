//! `--backend`, and the device that it names.

use clap::Args;
use sparsely_gpu::{Backend, Config, Device};
use sparsely_std::env::{Environment, ProcessEnvironment, Variable};
use sparsely_std::{Report, Settings};

use crate::failure::Failure;
use crate::terminal::say;

#[derive(Args, Clone)]
pub struct BackendFlag {
    /// Where the operation runs [default: SPARSELY_BACKEND, or cpu]
    #[arg(long, value_parser = ["cpu", "cuda", "hip"])]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    backend: Option<String>,
}

impl BackendFlag {
    /// Whether the flag itself asks for a GPU.
    pub fn names_a_gpu(&self) -> bool {
        self.backend.as_ref().is_some_and(|name| name != "cpu")
    }

    /// A device of the back end that is asked for, or none for the CPU.
    pub fn open(&self, ordinal: usize, settings: &Settings) -> Result<Option<Device>, Failure> {
        let variables = ProcessEnvironment::capture();
        let name = match &self.backend {
            Some(name) => Some(name.as_str()),
            None => (variables.checked(Variable::SparselyBackend))
                .map_err(|error| Failure::Usage(error.to_string()))?,
        };
        let backend = Backend::ALL.iter().find(|backend| Some(backend.as_str()) == name);
        Ok(backend
            .map(|&backend| Device::open(backend, ordinal, &gpu_config(settings)))
            .transpose()?)
    }
}

pub fn gpu_config(settings: &Settings) -> Config {
    Config::from_env().settings(settings.clone().report_to(|report| match report {
        Report::Warning(text) => say(&format_args!("sparsely: {text} (warning)")),
        Report::Diagnostic(text) => say(text),
        _ => {}
    }))
}
