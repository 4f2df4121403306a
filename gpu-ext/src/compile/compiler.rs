//! Fetches a kernel from the cache, or compiles it.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;
use std::{fmt, thread};

use super::architecture::Architecture;
use super::cache::{self, Entry, Key};
use super::catalogue::Kernel;
use super::config::Config;
use super::toolkit::{Toolkit, loads_on};
use super::variables::{self, Diagnostics};
use crate::Error;
use crate::host::Report;
use crate::host::env::{Environment, Variable};
use crate::sys::rtc::Rtc;

/// Compiles kernels for one architecture. It needs no device, and each device has one of its own.
pub struct Compiler {
    architecture: Architecture,
    config: Config,
    /// The major version of the CUDA driver that is to load the code, if that is known.
    driver: Option<u32>,
    toolkit: OnceLock<Result<Toolkit, Error>>,
}

impl Compiler {
    /// A compiler for `architecture`, or for `TRITON_OVERRIDE_ARCH` if `config` has that.
    ///
    /// # Errors
    /// The architecture is too old for the kernels, or the override names none of the same back end.
    pub fn new(architecture: Architecture, config: &Config) -> Result<Self, Error> {
        Self::for_driver(architecture, None, config)
    }

    pub(crate) fn for_driver(
        architecture: Architecture,
        driver: Option<u32>,
        config: &Config,
    ) -> Result<Self, Error> {
        let architecture = variables::architecture(architecture, &config.variables)?;
        if architecture.capability().is_some_and(|capability| capability < 60) {
            return Err(Error::OldArchitecture { architecture: architecture.to_string() });
        }
        Ok(Self { architecture, config: config.clone(), driver, toolkit: OnceLock::new() })
    }

    /// What it compiles for.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// The name and version of NVRTC or hipRTC.
    ///
    /// # Errors
    /// No suitable library is installed, so only kernels in the cache can be used.
    pub fn version(&self) -> Result<&str, Error> {
        self.toolkit().map(|toolkit| toolkit.rtc.version.as_str())
    }

    /// Puts `kernels` into the cache, on the settings' threads, and calls `done` with each.
    ///
    /// # Errors
    /// A kernel is not there yet and the compiler is missing or fails, or it cannot be stored.
    pub fn fill_cache(
        &self,
        kernels: &[Kernel],
        done: impl Fn(Kernel) + Sync,
    ) -> Result<(), Error> {
        // One reproducer file could not say which of several compilations failed.
        let serial = self.config.variables.boolean(Variable::MlirDisableMultithreading)
            || self.config.variables.path(Variable::TritonReproducerPath).is_some();
        let threads = if serial { 1 } else { self.config.settings.get_threads() };
        let queue = Mutex::new(kernels.iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            std::iter::from_fn(next)
                .try_for_each(|&kernel| self.fetch(kernel)?.1.map(|()| done(kernel)))
        };
        thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
            let helpers: Vec<_> = (1..threads.min(kernels.len())).filter_map(start).collect();
            helpers.into_iter().fold(drain(), |result, helper| {
                result.and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// A kernel's machine code. A cache that cannot keep it is worth only a warning.
    pub(crate) fn code(&self, kernel: Kernel) -> Result<Arc<[u8]>, Error> {
        let (code, stored) = self.fetch(kernel)?;
        stored.unwrap_or_else(|error| self.warn(error));
        Ok(code.into())
    }

    fn toolkit(&self) -> Result<&Toolkit, Error> {
        let choose =
            || Toolkit::choose(&self.architecture, self.driver, self.config.compiler.as_deref());
        self.toolkit.get_or_init(choose).as_ref().map_err(Error::clone)
    }

    /// A kernel's code, from the cache or else compiled, and whether storing it went well.
    fn fetch(&self, kernel: Kernel) -> Result<(Vec<u8>, Result<(), Error>), Error> {
        let Config { variables, cache_dir, .. } = &self.config;
        let (source, registry) =
            (kernel.source(self.architecture.warp()), variables.cache_key().to_string());
        // The options name the exact architecture.
        let key_for = |options: &[String]| {
            Key::of([&source, &registry].into_iter().chain(options).map(String::as_str))
        };
        let load = |key| {
            Entry::load(cache_dir.as_deref()?, key)
                .filter(|entry| loads_on(self.driver, &entry.compiler))
        };
        let mut options = variables::options(kernel, &self.architecture, variables);
        let (key, shown) =
            (key_for(&options), Diagnostics::of(kernel, self.architecture.backend(), variables));

        // A hit would have nothing to show, so dumps appear on every run. A compiler that does not
        // know the architecture can do no better than another version has done.
        let serves = |entry: &Entry, Toolkit { rtc, ptx_for }: &Toolkit| {
            shown.is_empty() && (entry.compiler == rtc.version || ptx_for.is_some())
        };
        let Toolkit { rtc, ptx_for } = match (self.toolkit(), load(key)) {
            (Ok(toolkit), Some(entry)) if serves(&entry, toolkit) => {
                return Ok((entry.code, Ok(())));
            }
            (Ok(toolkit), _) => toolkit,
            (Err(missing), exact) => {
                let general =
                    variables::options(kernel, &self.architecture.without_features(), variables);
                let entry = exact.or_else(|| load(key_for(&general))).ok_or(missing)?;
                return Ok((entry.code, Ok(())));
            }
        };
        if let Some(capability) = ptx_for {
            options[0] = format!("--gpu-architecture=compute_{capability}");
        }
        let code = self.compile(rtc, kernel, &source, &options, &shown)?;
        let entry = Entry { compiler: rtc.version.clone(), code };
        let stored = cache_dir.as_ref().map_or(Ok(()), |folder| {
            let failed = |cause| Error::Cache { folder: folder.clone(), cause };
            entry.store(folder, key).map_err(|error| failed(error.to_string()))
        });
        Ok((entry.code, stored))
    }

    fn compile(
        &self,
        rtc: &Rtc,
        kernel: Kernel,
        source: &str,
        options: &[String],
        shown: &Diagnostics<'_>,
    ) -> Result<Vec<u8>, Error> {
        let title = format!("{kernel} for {}", self.architecture);
        if let Some(path) = shown.reproducer {
            let (version, options) = (&rtc.version, options.join(" "));
            let text = format!("// {title}\n// {version}\n// {options}\n{source}");
            fs::write(path, text)
                .unwrap_or_else(|error| self.warn(format_args!("{}: {error}", path.display())));
        }
        if shown.source {
            self.dump(&format!("// Source of {title}\n{source}"));
        }
        let start = Instant::now();
        let compiled = rtc
            .compile(&format!("{}.cu", kernel.name()), source, options)
            .map_err(|log| Error::Compile { kernel: title.clone(), log })?;
        if shown.timing {
            let milliseconds = start.elapsed().as_secs_f64() * 1e3;
            self.show(format_args!("{title} compiled in {milliseconds:.1} ms"));
        }
        if shown.log {
            self.show(format_args!("Log of {title}\n{}", compiled.log));
        }
        if shown.assembly {
            match compiled.ptx.map_or_else(|| self.amd_assembly(rtc, source, options), Ok) {
                Ok(assembly) => self.dump(&format!("// Assembly of {title}\n{assembly}")),
                Err(cause) => self.warn(format_args!("no assembly of {title}: {cause}")),
            }
        }
        Ok(compiled.code)
    }

    /// hipRTC gives assembly only among temporary files, which it puts in the working directory.
    fn amd_assembly(&self, rtc: &Rtc, source: &str, options: &[String]) -> Result<String, String> {
        let name = cache::unique_name();
        let options = [options, &["-save-temps".into()]].concat();
        let compiled = rtc.compile(&format!("{name}.cu"), source, &options);
        let file = |ending| format!("{name}-hip-amdgcn-amd-amdhsa-{}.{ending}", self.architecture);
        let assembly = fs::read_to_string(file("s")).map_err(|error| error.to_string());
        ["s", "bc", "hipi"].into_iter().for_each(|ending| _ = fs::remove_file(file(ending)));
        compiled.and(assembly)
    }

    /// Appends `text` to `MLIR_DUMP_PATH`, or if there is none hands it to the sink.
    fn dump(&self, text: &str) {
        let Some(path) = self.config.variables.path(Variable::MlirDumpPath) else {
            return self.show(text);
        };
        let file = OpenOptions::new().append(true).create(true).open(path);
        file.and_then(|mut file| file.write_all(format!("{text}\n").as_bytes()))
            .unwrap_or_else(|error| self.warn(format_args!("{}: {error}", path.display())));
    }

    fn show(&self, text: impl fmt::Display) {
        self.config.settings.report(Report::Diagnostic(&text));
    }

    fn warn(&self, text: impl fmt::Display) {
        self.config.settings.report(Report::Warning(sparsely_std::Warning::new(&text)));
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Compiler").field(&self.architecture).finish()
    }
}
