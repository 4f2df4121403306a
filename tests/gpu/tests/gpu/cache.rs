//! The kernel cache, as plans use it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::{Backend, Compiler, Config, Device, Error, Kernel, SpmvPlan};

use crate::stand_in::{self, compilations, listening, small_pattern, with};

const CUDA: Backend = Backend::Cuda;

fn config(folder: &Path) -> Config {
    stand_in::config(CUDA).cache_dir(folder)
}

/// Runs a product, and gives how many programs that compiled.
fn compiled(config: &Config) -> i64 {
    let before = compilations(CUDA);
    stand_in::multiply(CUDA, config).unwrap();
    compilations(CUDA) - before
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_plan_compiles_only_what_it_needs_and_only_once() {
    let folder = tempfile::tempdir().unwrap();
    let config = config(folder.path());
    assert_eq!([compiled(&config), compiled(&config)], [1, 0]);
    assert_eq!(entries(folder.path()).len(), 1);
    // With no compiler at all, the entry is served.
    assert_eq!(compiled(&config.compiler_library("/nowhere")), 0);
}

#[test]
fn a_device_keeps_its_kernels_in_memory() {
    let libraries = Config::new().driver_library(stand_in::driver(CUDA));
    let device =
        Device::open(CUDA, 0, &libraries.compiler_library(stand_in::compiler(CUDA))).unwrap();
    let before = compilations(CUDA);
    for op in [Operation::None, Operation::Transpose] {
        SpmvPlan::<f64>::new(&small_pattern(), op, &device).unwrap();
    }
    assert_eq!(compilations(CUDA) - before, 1);
}

#[test]
fn the_key_follows_the_architecture_and_the_registry() {
    let folder = tempfile::tempdir().unwrap();
    let under = |variables| compiled(&with(config(folder.path()), variables));
    assert_eq!(under(&[("DISABLE_MMA_V3", "1")]), 1);
    assert_eq!(under(&[("DISABLE_MMA_V3", "ON"), ("SPARSELY_THREADS", "3")]), 0);
    assert_eq!(under(&[("DISABLE_MMA_V3", "0")]), 1);

    let kernel = &[Kernel::all().find(|kernel| kernel.name() == "spmv_ell").unwrap()];
    for name in ["sm_90", "sm_90a", "sm_90"] {
        Compiler::new(name.parse().unwrap(), &config(folder.path()))
            .unwrap()
            .fill_cache(kernel, drop)
            .unwrap();
    }
    assert_eq!(entries(folder.path()).len(), 4);
}

#[test]
fn a_damaged_entry_is_compiled_again() {
    let folder = tempfile::tempdir().unwrap();
    let config = config(folder.path());
    compiled(&config);
    let path = &entries(folder.path())[0];
    let mut bytes = fs::read(path).unwrap();
    bytes[1000] ^= 1;
    fs::write(path, bytes).unwrap();
    let without_compiler = stand_in::multiply(CUDA, &config.clone().compiler_library("/nowhere"));
    assert!(matches!(without_compiler, Err(Error::MissingLibrary { .. })));
    assert_eq!([compiled(&config), compiled(&config)], [1, 0]);
}

#[test]
fn an_unwritable_cache_is_a_warning_for_a_plan_and_an_error_when_it_is_to_be_filled() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (config, heard) = listening(config(&file.path().join("cache")));
    assert_eq!(compiled(&config), 1);
    assert!(heard().starts_with("warning: cannot write to the kernel cache in "));
    let compiler = Compiler::new("sm_90".parse().unwrap(), &config).unwrap();
    let kernels: Vec<_> = Kernel::all().take(1).collect();
    assert!(matches!(compiler.fill_cache(&kernels, drop), Err(Error::Cache { .. })));
}

#[test]
fn processes_that_race_for_one_cache_all_succeed() {
    let folder = tempfile::tempdir().unwrap();
    let libraries = [stand_in::driver(CUDA), stand_in::compiler(CUDA)];
    let search = std::env::join_paths(libraries.iter().map(|file| file.parent().unwrap())).unwrap();
    let start = |_| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpu-check"));
        command.args(["bench", "256"]).stdout(Stdio::null()).env("LD_LIBRARY_PATH", &search);
        command.env("SPARSELY_CACHE_DIR", folder.path()).spawn().unwrap()
    };
    for mut racer in [0; 3].map(start) {
        assert!(racer.wait().unwrap().success());
    }
    // SpMV, SpMM and the solve, and no temporary file.
    assert_eq!(entries(folder.path()).len(), 3);
    assert_eq!(compiled(&config(folder.path())), 0);
}
