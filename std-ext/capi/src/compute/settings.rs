//! Threads and a memory budget, which plans and solvers may share.

use sparsely_capi_common::error::{Report, Status};

use super::handle;

/// `sparsely_settings`.
pub struct Settings(sparsely_std::Settings);

impl Settings {
    fn new(threads: u32, max_memory: u64) -> Self {
        // Even for every core it has threads of its own, since the library keeps no global state.
        let settings = sparsely_std::Settings::new().threads(threads as usize);
        Self(if max_memory == 0 { settings } else { settings.max_memory(max_memory) })
    }

    /// Those that an argument points to, or else the defaults.
    pub(super) fn of(given: Option<&Self>) -> sparsely_std::Settings {
        given.map_or_else(|| Self::new(0, 0).0, |given| given.0.clone())
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_settings_create(
    threads: u32,
    max_memory: u64,
    settings: Option<&mut *mut Settings>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointer is valid.
    unsafe { handle::create(settings, error, || Ok(Settings::new(threads, max_memory))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_settings_free(settings: *mut Settings) {
    // SAFETY: the caller gives it up.
    unsafe { handle::free(settings) }
}
