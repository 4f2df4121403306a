//! Threads that work beside the caller's.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// More threads than this would only exhaust the process.
const MOST_THREADS: usize = 1024;

/// The caller's thread and its helpers. If helpers cannot start, the caller does all the work.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    shared: Arc<Shared>,
    /// The most threads that one job uses.
    limit: usize,
}

#[derive(Debug, Default)]
struct Shared {
    /// Counting the cores reads several files, which small work should not wait for.
    threads: OnceLock<usize>,
    #[cfg(feature = "threads")]
    helpers: OnceLock<Option<Arc<rayon_core::ThreadPool>>>,
}

impl Pool {
    /// A pool of `threads` threads, or of one for each core if that is 0.
    pub(crate) fn new(threads: usize) -> Self {
        let shared = Shared::default();
        let threads = if cfg!(feature = "threads") { threads.min(MOST_THREADS) } else { 1 };
        if threads > 0 {
            shared.threads.get_or_init(|| threads);
        }
        Self { shared: Arc::new(shared), limit: MOST_THREADS }
    }

    /// The pool of all default settings.
    pub(crate) fn shared() -> Self {
        static DEFAULT: OnceLock<Pool> = OnceLock::new();
        DEFAULT.get_or_init(|| Self::new(0)).clone()
    }

    #[cfg(feature = "threads")]
    pub(crate) fn adopt(helpers: Arc<rayon_core::ThreadPool>) -> Self {
        let threads = helpers.current_num_threads().into();
        let shared = Arc::new(Shared { threads, helpers: Some(helpers).into() });
        Self { shared, limit: MOST_THREADS }
    }

    /// The same threads, of which a job uses at most `limit`.
    pub(crate) fn at_most(&self, limit: usize) -> Self {
        Self { shared: Arc::clone(&self.shared), limit: limit.clamp(1, self.limit) }
    }

    pub(crate) fn threads(&self) -> usize {
        *self
            .shared
            .threads
            .get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Calls `work` on every item, on as many threads as there are items.
    pub(crate) fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: Iterator + Send,
    {
        let most = items.size_hint().1.unwrap_or(usize::MAX);
        let items = Mutex::new(items);
        let drain = || std::iter::from_fn(|| lock(&items).next()).for_each(&work);
        self.run_on(most, &drain);
    }

    /// As [`for_each`](Self::for_each), but the caller runs `first` before it joins in.
    pub(crate) fn for_each_after<I, R>(
        &self,
        first: impl FnOnce() -> R,
        items: I,
        work: impl Fn(I::Item) + Sync,
    ) -> R
    where
        I: Iterator + Send,
    {
        let most = items.size_hint().1.unwrap_or(usize::MAX);
        let items = Mutex::new(items);
        let drain: &(dyn Fn() + Sync) =
            &|| std::iter::from_fn(|| lock(&items).next()).for_each(&work);
        let (mut first, mut result) = (Some(first), None);
        self.beside(most.saturating_sub(1), drain, &mut || {
            result = first.take().map(|first| first());
            drain();
        });
        result.expect("the caller always runs its part")
    }

    /// The results of `work` on every item, in the order of the items.
    pub(crate) fn map<I, R: Send>(&self, items: I, work: impl Fn(I::Item) -> R + Sync) -> Vec<R>
    where
        I: ExactSizeIterator + Send,
    {
        let mut results: Vec<_> = (0..items.len()).map(|_| None).collect();
        self.for_each(items.zip(&mut results), |(item, result)| *result = Some(work(item)));
        results.into_iter().flatten().collect()
    }

    /// Runs `work` on at most `most` threads, this one included. It must be able to finish alone.
    pub(crate) fn run_on(&self, most: usize, work: &(dyn Fn() + Sync)) {
        self.beside(most.saturating_sub(1), work, &mut || work());
    }

    /// Runs `lead` here while at most `most` other threads run `help`.
    ///
    /// `help` may start late or never, so `lead` must be able to finish alone.
    #[cfg(feature = "threads")]
    fn beside(&self, most: usize, help: &(dyn Fn() + Sync), lead: &mut dyn FnMut()) {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        let most = most.min(self.limit - 1);
        let count = if most == 0 { 0 } else { most.min(self.threads() - 1) };
        let Some(helpers) = (count > 0).then(|| self.helpers()).flatten() else { return lead() };
        let running = AtomicUsize::new(count);
        helpers.in_place_scope(|scope| {
            for _ in 0..count {
                scope.spawn(|_| {
                    help();
                    running.fetch_sub(1, Relaxed);
                });
            }
            lead();
            // The scope would sleep until the helpers end, and waking costs more than a small job.
            for _ in 0..2000 {
                if running.load(Relaxed) > 0 {
                    std::hint::spin_loop();
                }
            }
        });
    }

    #[cfg(not(feature = "threads"))]
    fn beside(&self, _: usize, _: &(dyn Fn() + Sync), lead: &mut dyn FnMut()) {
        lead();
    }

    #[cfg(feature = "threads")]
    fn helpers(&self) -> Option<&rayon_core::ThreadPool> {
        let start = || {
            let builder = rayon_core::ThreadPoolBuilder::new().num_threads(self.threads() - 1);
            builder.thread_name(|index| format!("sparsely-{index}")).build().ok().map(Arc::new)
        };
        self.shared.helpers.get_or_init(start).as_deref()
    }
}

/// Locks `mutex`. A panic on another thread reaches the caller through the pool, not from here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::Pool;

    #[test]
    fn results_keep_the_order_of_the_items() {
        for threads in [1, 2, 5] {
            let squares = Pool::new(threads).map(0..1000u32, |item| item * item);
            assert!(squares.into_iter().eq((0..1000).map(|item| item * item)));
        }
    }
}
