//! Chooses among the compilers that are installed.

use std::path::Path;

use super::architecture::Architecture;
use crate::Error;
use crate::sys::rtc::Rtc;

/// A compiler that suits an architecture and a driver.
pub(super) struct Toolkit {
    pub(super) rtc: Rtc,
    /// Set if the architecture is newer than the compiler. It then writes PTX for this compute
    /// capability, which the driver compiles further.
    pub(super) ptx_for: Option<u32>,
}

impl Toolkit {
    /// The newest compiler that knows `architecture`, or else the newest that knows an older one.
    /// `driver` is the major version of the CUDA driver, which loads no later version's code.
    pub(super) fn choose(
        architecture: &Architecture,
        driver: Option<u32>,
        chosen: Option<&Path>,
    ) -> Result<Self, Error> {
        let backend = architecture.backend();
        let (mut fallback, mut unsuitable, mut attempts) = (None, Vec::new(), Vec::new());
        let usual = Rtc::usual_files(backend).map(Path::new);
        for file in chosen.as_ref().map_or(&usual[..], std::slice::from_ref) {
            let rtc = match Rtc::load(backend, file) {
                Err(Error::MissingLibrary { attempts: more, .. }) => {
                    attempts.extend(more);
                    continue;
                }
                loaded => loaded?,
            };
            let Some(wanted) = architecture.capability() else {
                return Ok(Self { rtc, ptx_for: None });
            };
            let nearest = rtc.capabilities().into_iter().filter(|&known| known <= wanted).max();
            match (nearest, driver) {
                (_, Some(major)) if !loads_on(driver, &rtc.version) => {
                    unsuitable
                        .push(format!("{} is too new for a CUDA {major} driver", rtc.version));
                }
                (None, _) => unsuitable.push(format!("{} has dropped it", rtc.version)),
                (Some(known), _) if known == wanted => return Ok(Self { rtc, ptx_for: None }),
                (ptx_for, _) => _ = fallback.get_or_insert(Self { rtc, ptx_for }),
            }
        }
        // The last of the usual files is often a link to one of the others.
        unsuitable.dedup();
        fallback.ok_or_else(|| match unsuitable.is_empty() {
            true => Error::MissingLibrary { library: Rtc::name(backend), attempts },
            false => Error::NoCompiler { architecture: architecture.to_string(), unsuitable },
        })
    }
}

/// Whether a CUDA driver of this major version loads the code of a compiler, such as `NVRTC 12.9`.
pub(super) fn loads_on(driver: Option<u32>, compiler: &str) -> bool {
    let major = || compiler.strip_prefix("NVRTC ")?.split('.').next()?.parse::<u32>().ok();
    driver.zip(major()).is_none_or(|(driver, compiler)| compiler <= driver)
}
