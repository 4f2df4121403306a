//! The zero pivots that a solver finds on the device, after its run has returned.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::buffer::{Buffer, DeferredCheck, Run};
use super::device::Device;
use super::stream::Stream;
use crate::{Error, host};

/// What the first word of a [`PivotStatus`] means, unless it is all ones.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// The first row with a zero pivot.
    ZeroPivot,
    /// The least `system * rows + row` with a zero pivot.
    Singular { rows: usize },
}

/// The zero pivot, if any, of a plan's last run. The run's output shares it.
#[derive(Debug)]
pub(crate) struct PivotStatus {
    /// The fault, and a word for the kernel's own use. Each run starts with all ones.
    pub(crate) words: Buffer<u64>,
    fault: Fault,
    last: Mutex<LastRun>,
}

#[derive(Debug, Default)]
struct LastRun {
    number: u64,
    checked: bool,
}

impl PivotStatus {
    pub(crate) fn new(fault: Fault, device: &Device) -> Result<Arc<Self>, Error> {
        let words = Buffer::from_slice(&[u64::MAX; 2], device)?;
        Ok(Arc::new(Self { words, fault, last: Mutex::default() }))
    }

    /// Queues the clearing of the words.
    pub(crate) fn start(self: &Arc<Self>) -> Result<Run, Error> {
        let mut last = self.last();
        self.words.fill_bytes(u8::MAX)?;
        *last = LastRun { number: last.number + 1, checked: false };
        Ok(Run { check: self.clone(), number: last.number })
    }

    /// Waits for the last run, and gives its fault. Its output can be downloaded from then on.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut last = self.last();
        let fault = self.read(self.words.stream())?;
        last.checked = true;
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn read(&self, stream: &Stream) -> Result<Option<host::Error>, Error> {
        let mut words = [0; 2];
        self.words.download_on(stream, &mut words)?;
        let at = words[0] as usize;
        Ok((words[0] != u64::MAX).then(|| match self.fault {
            Fault::ZeroPivot => host::Error::ZeroPivot { row: at },
            Fault::Singular { rows } => host::Error::Singular { system: at / rows, row: at % rows },
        }))
    }

    fn last(&self) -> MutexGuard<'_, LastRun> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl DeferredCheck for PivotStatus {
    fn unreported(&self, number: u64, stream: &Stream) -> Result<(), Error> {
        let mut last = self.last();
        if last.number == number && !last.checked {
            self.read(stream)?.map_or(Ok(()), Err)?;
            last.checked = true;
        }
        Ok(())
    }
}
