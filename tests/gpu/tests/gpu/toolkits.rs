//! Which compiler serves which card and driver. Libraries are found by name, so each case is a process.

use std::path::Path;
use std::process::Command;

use sparsely_gpu::{Backend, Compiler, Error, Kernel};

use crate::cache::entries;
use crate::stand_in;

const CUDA: Backend = Backend::Cuda;

/// What `gpu-check probe` prints with these versions of NVRTC, a card and a driver.
fn probe(compilers: &[u32], capability: u32, driver: u32, cache: &Path) -> Result<String, String> {
    let libraries = tempfile::tempdir().unwrap();
    let files = compilers.iter().map(|major| format!("libnvrtc.so.{major}"));
    let files = files.map(|name| stand_in::compiler(CUDA).with_file_name(name));
    for file in files.chain([stand_in::driver(CUDA)]) {
        std::os::unix::fs::symlink(&file, libraries.path().join(file.file_name().unwrap()))
            .unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_gpu-check"));
    command.arg("probe").env("LD_LIBRARY_PATH", libraries.path()).env("SPARSELY_CACHE_DIR", cache);
    command.env("STAND_IN_CAPABILITY", capability.to_string());
    let output = command.env("STAND_IN_DRIVER", (driver * 1000).to_string()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn fresh(compilers: &[u32], capability: u32, driver: u32) -> Result<String, String> {
    probe(compilers, capability, driver, tempfile::tempdir().unwrap().path())
}

/// The stand-in for NVRTC 12 knows `sm_50` to `sm_90`, and that for 13 `sm_75` to `sm_120`.
#[test]
fn the_newest_compiler_that_suits_the_card_and_the_driver_is_taken() {
    for (capability, driver, expected) in [(90, 13, 13), (70, 13, 12), (90, 12, 12), (130, 14, 13)]
    {
        let report = fresh(&[12, 13], capability, driver).unwrap();
        assert!(report.contains(&format!("NVRTC {expected}.")), "sm_{capability}: {report}");
    }
}

#[test]
fn what_cannot_work_gets_one_line() {
    for (capability, driver, expected) in [
        (70, 13, "no compiler here suits sm_70: NVRTC 13.0 has dropped it"),
        (90, 12, "no compiler here suits sm_90: NVRTC 13.0 is too new for a CUDA 12 driver"),
    ] {
        assert_eq!(fresh(&[13], capability, driver), Err(format!("{expected}\n")));
    }
    let old = "sm_52 is too old: the kernels add doubles atomically, which needs sm_60";
    assert!(fresh(&[12], 52, 12).unwrap_err().contains(&format!("  {old}\n")));
    let refused = Compiler::new("sm_52".parse().unwrap(), &stand_in::config(CUDA));
    assert!(matches!(refused, Err(Error::OldArchitecture { .. })));
}

#[test]
fn a_newer_card_gets_ptx_unless_the_cache_has_its_own_code() {
    let is_ptx = |cache: &Path| {
        let [entry] = &entries(cache)[..] else { panic!("there is not one entry") };
        std::fs::read(entry).unwrap().windows(18).any(|text| text == b".target compute_90")
    };
    let cache = tempfile::tempdir().unwrap();
    for (compilers, expected) in [(&[12][..], true), (&[], true), (&[13], false), (&[12], false)] {
        probe(compilers, 120, 13, cache.path()).unwrap();
        assert_eq!(is_ptx(cache.path()), expected, "{compilers:?}");
    }
}

#[test]
fn an_entry_that_the_driver_could_not_load_is_a_miss() {
    let cache = tempfile::tempdir().unwrap();
    let compiler =
        Compiler::new("sm_90".parse().unwrap(), &stand_in::config(CUDA).cache_dir(cache.path()));
    let wanted = |kernel: &Kernel| kernel.to_string() == "spmv_adaptive-f64_r-o32-i32";
    compiler.unwrap().fill_cache(&Vec::from_iter(Kernel::all().filter(wanted)), drop).unwrap();
    probe(&[], 90, 13, cache.path()).unwrap();
    assert!(probe(&[], 90, 12, cache.path()).unwrap_err().starts_with("NVRTC was not found"));
}
