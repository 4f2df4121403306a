//! `sparsely gpu`.

use std::io::{self, Write};

use clap::Subcommand;
use sparsely_gpu::{Architecture, Backend, Compiler, Config, Device, Kernel};

use crate::compute::gpu_config;
use crate::failure::Failure;
use crate::input::{Context, ReadFlags};
use crate::terminal::progress;

/// Lists GPUs, and compiles kernels for them
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  sparsely gpu list\n  sparsely gpu compile --arch gfx942")]
pub enum Gpu {
    /// Lists each back end's devices and compiler, or says why there are none
    #[command(after_help = "Example:\n  sparsely gpu list")]
    List,
    /// Fills the kernel cache, for a host that has no compiler; it needs no device
    #[command(
        after_help = "Example:\n  SPARSELY_CACHE_DIR=kernels sparsely gpu compile --arch sm_90"
    )]
    Compile {
        /// Such as sm_90 or gfx942; it may be given several times
        #[arg(long = "arch", value_name = "ARCH", required = true)]
        #[allow(clippy::doc_markdown, reason = "this is help text")]
        architectures: Vec<Architecture>,
        /// Only the kernels whose names start like this, such as spmv
        #[arg(long, value_name = "PREFIX", default_value = "", hide_default_value = true)]
        only: String,
    },
}

impl Gpu {
    pub fn run(self) -> Result<(), Failure> {
        let config = gpu_config(&Context::new(&ReadFlags::default())?.settings);
        match self {
            Self::List => Backend::ALL.iter().try_for_each(|&backend| list(backend, &config)),
            Self::Compile { architectures, only } => {
                let kernels = kernels_named(&only)?;
                architectures.into_iter().try_for_each(|target| compile(target, &kernels, &config))
            }
        }
    }
}

fn list(backend: Backend, config: &Config) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let devices = match Device::list(backend, config) {
        Ok(devices) => devices,
        Err(reason) => return Ok(writeln!(out, "{backend}: no device: {reason}")?),
    };
    for device in &devices {
        let (name, architecture, mebibytes) =
            (&device.name, &device.architecture, device.memory >> 20);
        writeln!(out, "{backend} {}: {name}, {architecture}, {mebibytes} MiB", device.ordinal)?;
    }
    let compiler = devices[0].compiler(config);
    Ok(match compiler.and_then(|compiler| compiler.version().map(str::to_owned)) {
        Ok(version) => writeln!(out, "{backend} compiler: {version}"),
        Err(reason) => writeln!(out, "{backend} compiler: none: {reason}"),
    }?)
}

fn kernels_named(prefix: &str) -> Result<Vec<Kernel>, Failure> {
    let kernels: Vec<_> =
        Kernel::all().filter(|kernel| kernel.to_string().starts_with(prefix)).collect();
    if kernels.is_empty() {
        let mut names: Vec<_> = Kernel::all().map(|kernel| kernel.name()).collect();
        names.dedup();
        return Err(Failure::Usage(format!(
            "no kernel starts with `{prefix}`; there are {}",
            names.join(", ")
        )));
    }
    Ok(kernels)
}

fn compile(architecture: Architecture, kernels: &[Kernel], config: &Config) -> Result<(), Failure> {
    let no_folder =
        || Failure::Operation("there is no cache folder: set SPARSELY_CACHE_DIR".into());
    let folder = config.get_cache_dir().ok_or_else(no_folder)?.display();
    let compiler = Compiler::new(architecture, config)?;
    let bar = progress::counter(format!("kernels for {}", compiler.architecture()), kernels.len());
    compiler.fill_cache(kernels, move |_| bar.inc(1))?;
    let (count, architecture) = (kernels.len(), compiler.architecture());
    Ok(writeln!(io::stdout(), "kernels for {architecture}: {count}, in {folder}")?)
}
