//! What the caller decides about libraries, compilation and the cache.

use std::path::PathBuf;

use crate::host::Settings;
use crate::host::env::{ProcessEnvironment, Variable};

/// Where libraries are found and kernels are kept, and how kernels are compiled.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) variables: ProcessEnvironment,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) driver: Option<PathBuf>,
    pub(crate) compiler: Option<PathBuf>,
}

impl Config {
    /// Libraries from the loader's search path, no variables, and no cache on disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// Follows this process's variables, and keeps kernels in `SPARSELY_CACHE_DIR` or else in
    /// `sparsely` under the user's cache folder. Threads come with the [`settings`](Self::settings).
    pub fn from_env() -> Self {
        let user_cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
            .or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let cache_dir = user_cache.map(|path| path.join("sparsely"));
        Self { cache_dir, ..Self::new() }.variables(ProcessEnvironment::capture())
    }

    /// Follows Triton's variables and `SPARSELY_CACHE_DIR` as `variables` has them.
    pub fn variables(self, variables: ProcessEnvironment) -> Self {
        let named = variables.path(Variable::SparselyCacheDir).map(PathBuf::from);
        Self { cache_dir: named.or(self.cache_dir), variables, ..self }
    }

    /// Takes the threads and the memory budget for analysis, and the sink for dumps and warnings.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Keeps compiled kernels in this folder.
    pub fn cache_dir(self, path: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(path.into()), ..self }
    }

    /// Loads this file as the CUDA driver or the HIP runtime, and runs its code.
    pub fn driver_library(self, path: impl Into<PathBuf>) -> Self {
        Self { driver: Some(path.into()), ..self }
    }

    /// Loads this file as NVRTC or hipRTC, and runs its code.
    pub fn compiler_library(self, path: impl Into<PathBuf>) -> Self {
        Self { compiler: Some(path.into()), ..self }
    }

    /// The folder of the kernel cache, if there is one.
    pub fn get_cache_dir(&self) -> Option<&std::path::Path> {
        self.cache_dir.as_deref()
    }
}
