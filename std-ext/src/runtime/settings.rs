//! What the caller decides: threads, instructions, memory, and where reports go.

use std::fmt;
use std::sync::Arc;

use crate::env::{Environment, InvalidValue, Variable};
use crate::runtime::pool::Pool;
use crate::{Report, Simd, SimdError};

/// The resources that work may use. Threads start on first need. Clones share theirs, and so do all
/// settings that name no number of threads.
///
/// ```
/// let settings = sparsely_std::Settings::new().threads(2).max_memory(1 << 30);
/// assert_eq!(settings.get_max_memory(), 1 << 30);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(crate) pool: Pool,
    pub(crate) simd: Simd,
    pub(crate) max_memory: Option<u64>,
    pub(crate) in_use: InUse,
    pub(crate) sink: Option<Arc<Sink>>,
}

type Sink = dyn Fn(Report<'_>) + Send + Sync;

impl Settings {
    /// Every core, the best instructions, the memory that the process may have, and no reports.
    pub fn new() -> Self {
        let simd = Simd::available().last().unwrap_or(Simd::Scalar);
        Self { pool: Pool::shared(), simd, max_memory: None, in_use: InUse::Fixed(0), sink: None }
    }

    /// The defaults, overruled by `SPARSELY_THREADS` and `SPARSELY_SIMD`.
    ///
    /// # Errors
    /// A variable has a value that it cannot use, or names a level that the processor lacks.
    pub fn from_env(env: &(impl Environment + ?Sized)) -> Result<Self, SettingsError> {
        let mut settings = Self::new();
        if let Some(threads) = env.checked(Variable::SparselyThreads)? {
            settings = settings.threads(threads.parse().unwrap_or(usize::MAX));
        }
        if let Some(level) = env.checked(Variable::SparselySimd)? {
            settings = level
                .parse()
                .and_then(|level| settings.simd(level))
                .map_err(SettingsError::Simd)?;
        }
        Ok(settings)
    }

    /// Works on this many threads, the caller's included; 0 means one for each core.
    ///
    /// Without the `threads` feature, the caller's is the only one.
    pub fn threads(self, threads: usize) -> Self {
        Self { pool: Pool::new(threads), ..self }
    }

    /// Works on the caller's thread and those of a rayon pool, and starts none.
    #[cfg(feature = "threads")]
    pub fn pool(self, pool: Arc<rayon_core::ThreadPool>) -> Self {
        Self { pool: Pool::adopt(pool), ..self }
    }

    /// Uses this level of vector instructions.
    ///
    /// # Errors
    /// The processor lacks it.
    pub fn simd(self, simd: Simd) -> Result<Self, SimdError> {
        if simd.is_available() {
            Ok(Self { simd, ..self })
        } else {
            Err(SimdError::Unavailable(simd))
        }
    }

    /// Refuses work whose arrays would take more than `bytes` at once. Threads whose scratch does
    /// not fit are left out.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Hands warnings, progress and diagnostics to `sink`.
    pub fn report_to(self, sink: impl Fn(Report<'_>) + Send + Sync + 'static) -> Self {
        Self { sink: Some(Arc::new(sink)), ..self }
    }

    /// Calls `work` on every item, on these threads. It is for the analysis in `sparsely-gpu`.
    #[doc(hidden)]
    pub fn for_each<I: Iterator + Send>(&self, items: I, work: impl Fn(I::Item) + Sync) {
        self.pool.for_each(items, work);
    }

    /// For a second reading of a file, whose warnings have been given.
    pub(crate) fn without_warnings(&self) -> Self {
        let first = self.clone();
        self.clone().report_to(move |report| match report {
            Report::Warning(_) => {}
            _ => first.report(report),
        })
    }

    /// The number of threads.
    pub fn get_threads(&self) -> usize {
        self.pool.threads()
    }

    /// The level of vector instructions, which the processor is known to have.
    pub fn get_simd(&self) -> Simd {
        self.simd
    }

    /// The memory budget in bytes: by default, what the machine, its cgroup and its rlimits allow.
    pub fn get_max_memory(&self) -> u64 {
        self.max_memory.unwrap_or_else(crate::runtime::limits::of_process)
    }

    /// Hands `report` to the sink, if there is one.
    #[doc(hidden)]
    pub fn report(&self, report: Report<'_>) {
        if let Some(sink) = &self.sink {
            sink(report);
        }
    }
}

/// Why the environment gives no [`Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingsError {
    /// A variable has a value that it cannot use.
    Value(InvalidValue),
    /// `SPARSELY_SIMD` names a level that cannot be used here.
    Simd(SimdError),
}

impl From<InvalidValue> for SettingsError {
    fn from(error: InvalidValue) -> Self {
        Self::Value(error)
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(error) => error.fmt(f),
            Self::Simd(error) => write!(f, "{}: {error}", Variable::SparselySimd),
        }
    }
}

impl std::error::Error for SettingsError {}

/// What the program holds beside a job.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InUse {
    /// Asked for when a job starts.
    Measured(fn() -> u64),
    /// What it was when this job started. The job counts its own arrays.
    Fixed(u64),
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("threads", &self.get_threads())
            .field("simd", &self.simd)
            .field("max_memory", &self.max_memory)
            .finish_non_exhaustive()
    }
}
