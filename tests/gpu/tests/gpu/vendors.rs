//! The real NVRTC and hipRTC. `tests/gpu/ci` installs them, and names them in variables.

use std::fs;
use std::path::Path;

use sparsely_gpu::host::descriptor::DataType;
use sparsely_gpu::{Backend, Compiler, Config, Device, Error, Kernel};

use crate::cache::entries;
use crate::stand_in::{self, is_full, listening, with};

fn config(library: &str, cache: &Path) -> Config {
    Config::new().compiler_library(std::env::var_os(library).expect(library)).cache_dir(cache)
}

fn compile(architecture: &str, config: &Config, kernels: &[Kernel]) {
    let compiler = Compiler::new(architecture.parse().unwrap(), config).unwrap();
    compiler.fill_cache(kernels, drop).unwrap_or_else(|error| panic!("{error}"));
}

fn one_kernel() -> [Kernel; 1] {
    let wanted =
        |kernel: &Kernel| (kernel.name(), kernel.data_type()) == ("spmv_stream", DataType::F64);
    [Kernel::all().find(wanted).unwrap()]
}

/// The machine code of the only entry in `cache`.
fn code(cache: &Path) -> Vec<u8> {
    let [entry] = &entries(cache)[..] else { panic!("there is not one entry") };
    let bytes = fs::read(entry).unwrap();
    bytes[bytes.windows(4).position(|four| four == b"\x7fELF").unwrap()..].to_vec()
}

#[test]
#[ignore = "needs the vendors' compilers: tests/gpu/ci runs it"]
fn every_kernel_compiles_and_is_then_served_without_a_compiler() {
    let chosen = |kernel: &Kernel| match kernel.data_type() {
        DataType::F32 => kernel.offset_bits() == 32,
        DataType::ComplexF64 => {
            kernel.index_bits() == 64 || ["banded", "recurrence", "vector"].contains(&kernel.name())
        }
        _ => false,
    };
    let kernels: Vec<_> = Kernel::all().filter(|kernel| is_full() || chosen(kernel)).collect();
    for (library, architecture) in
        [("NVRTC_12", "sm_90"), ("NVRTC_13", "sm_90"), ("HIPRTC", "gfx942"), ("HIPRTC", "gfx1100")]
    {
        let cache = tempfile::tempdir().unwrap();
        compile(architecture, &config(library, cache.path()), &kernels);
        assert_eq!(entries(cache.path()).len(), kernels.len());

        // As on a host that has only the driver, for the architectures that the stand-in reports.
        let backend = if library == "HIPRTC" { Backend::Hip } else { Backend::Cuda };
        let bare = stand_in::config(backend).compiler_library("/nowhere").cache_dir(cache.path());
        let served = Device::open(backend, 0, &bare).unwrap().preload(&kernels);
        assert_eq!(served.is_ok(), architecture != "gfx1100", "{served:?}");
    }
}

#[test]
#[ignore = "needs the vendors' compilers: tests/gpu/ci runs it"]
fn another_version_of_the_compiler_is_a_miss() {
    let cache = tempfile::tempdir().unwrap();
    let [old, new, again] = ["NVRTC_12", "NVRTC_13", "NVRTC_12"].map(|library| {
        compile("sm_90", &config(library, cache.path()), &one_kernel());
        code(cache.path())
    });
    assert!(old != new && old == again);
}

#[test]
#[ignore = "needs the vendors' compilers: tests/gpu/ci runs it"]
fn old_and_new_cards_get_what_each_compiler_has() {
    let cache = tempfile::tempdir().unwrap();
    let wanted = ["recurrence-f64_r-o32-i32", "solve-f64_r-o32-i32", "spmm_atomic-f64_r-o32-i32"];
    let kernels =
        Vec::from_iter(Kernel::all().filter(|kernel| wanted.contains(&&*kernel.to_string())));
    compile("sm_60", &config("NVRTC_12", cache.path()), &kernels);
    assert_eq!(entries(cache.path()).len(), wanted.len());

    let dropped =
        Compiler::new("sm_70".parse().unwrap(), &config("NVRTC_13", cache.path())).unwrap();
    assert!(matches!(dropped.version(), Err(Error::NoCompiler { .. })));

    let cache = tempfile::tempdir().unwrap();
    compile("sm_200", &config("NVRTC_12", cache.path()), &one_kernel());
    let entry = fs::read(&entries(cache.path())[0]).unwrap();
    assert!(entry.ends_with(b"\0") && String::from_utf8_lossy(&entry).contains(".target sm_121"));
}

#[test]
#[ignore = "needs the vendors' compilers: tests/gpu/ci runs it"]
fn variables_change_the_machine_code() {
    for (library, architecture, other) in
        [("NVRTC_13", "sm_90", "sm80"), ("HIPRTC", "gfx942", "gfx90a")]
    {
        // Line tables hold the name of a temporary folder, which would make any two differ.
        let code_under = |variable| {
            let (cache, variables) =
                (tempfile::tempdir().unwrap(), [("TRITON_DISABLE_LINE_INFO", "1"), variable]);
            compile(architecture, &with(config(library, cache.path()), &variables), &one_kernel());
            text_sections(&code(cache.path()))
        };
        let usual = code_under(("DISABLE_MMA_V3", "1"));
        assert!(usual == code_under(("TRITON_DEFAULT_FP_FUSION", "true")));
        let mut changes = vec![
            ("TRITON_OVERRIDE_ARCH", other),
            ("DISABLE_LLVM_OPT", "1"),
            ("TRITON_DEFAULT_FP_FUSION", "0"),
            ("TRITON_DISABLE_LINE_INFO", "0"),
            ("TRITON_ENABLE_ASAN", "1"),
            ("DISABLE_FAST_REDUCTION", "1"),
        ];
        changes.extend((library != "HIPRTC").then_some(("DISABLE_PTXAS_OPT", "1")));
        for variable in changes {
            assert!(
                code_under(variable) != usual,
                "{variable:?} changes nothing for {architecture}"
            );
        }
    }
}

/// The instructions and the line tables of an ELF file, without the notes that list its options.
fn text_sections(elf: &[u8]) -> Vec<u8> {
    let number = |at: usize, len: usize| {
        elf[at..at + len].iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte))
    };
    let header = |index| number(0x28, 8) + index * number(0x3a, 2);
    let contents =
        |index| &elf[number(header(index) + 0x18, 8)..][..number(header(index) + 0x20, 8)];
    let name = |index| &contents(number(0x3e, 2))[number(header(index), 4)..];
    let wanted = |&index: &usize| {
        name(index).starts_with(b".text") || name(index).starts_with(b".debug_line")
    };
    (0..number(0x3c, 2)).filter(wanted).flat_map(contents).copied().collect()
}

#[test]
#[ignore = "needs the vendors' compilers: tests/gpu/ci runs it"]
fn assembly_and_logs_are_shown() {
    let stray_files = || entries(Path::new(".")).len();
    let before = stray_files();
    for (library, architecture, variable, expected) in [
        ("NVRTC_13", "sm_90", ("NVPTX_ENABLE_DUMP", "true"), "shfl.sync"),
        ("NVRTC_13", "sm_90", ("MLIR_ENABLE_DIAGNOSTICS", "remarks"), "registers"),
        ("HIPRTC", "gfx942:sramecc+:xnack-", ("AMDGCN_ENABLE_DUMP", "1"), "s_endpgm"),
        ("HIPRTC", "gfx1100", ("MLIR_ENABLE_DIAGNOSTICS", "remarks"), "VGPRs"),
    ] {
        let cache = tempfile::tempdir().unwrap();
        let (config, heard) = listening(with(config(library, cache.path()), &[variable]));
        compile(architecture, &config, &one_kernel());
        assert!(heard().contains(expected), "{variable:?} for {architecture}");
    }
    assert_eq!(stray_files(), before);
}
