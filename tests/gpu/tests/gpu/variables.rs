//! Triton's variables, as far as they need no vendor's compiler.

use std::fs;

use sparsely_gpu::{Backend, Device, Error};
use sparsely_gpu_check::large;

use crate::stand_in::{config, listening, multiply, with};

const CUDA: Backend = Backend::Cuda;

/// What the sink hears of one product.
fn heard_under(variables: &[(&str, &str)]) -> String {
    let (config, heard) = listening(with(config(CUDA), variables));
    multiply(CUDA, &config).unwrap();
    heard()
}

#[test]
fn nothing_is_said_unless_it_is_asked_for() {
    assert_eq!(heard_under(&[]), "");
    assert_eq!(heard_under(&[("MLIR_ENABLE_DUMP", "solve"), ("AMDGCN_ENABLE_DUMP", "1")]), "");
}

#[test]
fn a_dump_appears_on_every_run_and_goes_to_its_path() {
    for value in ["1", "true", "spmv_adaptive"] {
        let dump = heard_under(&[("MLIR_ENABLE_DUMP", value)]);
        assert!(dump.starts_with("// Source of spmv_adaptive-f64_r-o32-i32 for sm_90\n"));
        assert!(dump.contains("KERNEL spmv_adaptive("));
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let to_file = [("MLIR_ENABLE_DUMP", "1"), ("MLIR_DUMP_PATH", file.path().to_str().unwrap())];
    let folder = tempfile::tempdir().unwrap();
    let (config, heard) = listening(with(config(CUDA).cache_dir(folder.path()), &to_file));
    multiply(CUDA, &config).unwrap();
    assert_eq!(heard(), "");
    assert!(fs::read_to_string(file).unwrap().contains("KERNEL spmv_adaptive("));
}

#[test]
fn compilations_are_timed() {
    for name in ["MLIR_ENABLE_TIMING", "LLVM_ENABLE_TIMING"] {
        assert!(heard_under(&[(name, "on")]).contains("for sm_90 compiled in "));
    }
}

#[test]
fn the_reproducer_holds_the_source_the_options_and_the_compiler() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    heard_under(&[("TRITON_REPRODUCER_PATH", path), ("TRITON_OVERRIDE_ARCH", "sm80")]);
    let text = fs::read_to_string(path).unwrap();
    for part in ["// NVRTC 13.", "--gpu-architecture=sm_80 ", "KERNEL spmv_adaptive("] {
        assert!(text.contains(part), "{part}");
    }
}

#[test]
fn an_architecture_of_another_vendor_is_refused() {
    let config = with(config(CUDA), &[("TRITON_OVERRIDE_ARCH", "gfx942")]);
    assert_eq!(multiply(CUDA, &config), Err(Error::Architecture("gfx942".into())));
}

#[test]
fn checked_kernels_with_plain_reductions_give_the_right_results() {
    let variables = [("TRITON_ENABLE_ASAN", "1"), ("DISABLE_FAST_REDUCTION", "1")];
    large::check(&Device::open(CUDA, 0, &with(config(CUDA), &variables)).unwrap(), 1).unwrap();
}
