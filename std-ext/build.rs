//! Sets `avx512_kernels` if the AVX-512 kernels can be compiled, which takes Rust 1.89.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(avx512_kernels)");
    let is_wanted = env::var_os("CARGO_FEATURE_SIMD").is_some()
        && env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64");
    if is_wanted && rust_minor_version().is_none_or(|minor| minor >= 89) {
        println!("cargo::rustc-cfg=avx512_kernels");
    }
}

fn rust_minor_version() -> Option<u32> {
    let output = Command::new(env::var_os("RUSTC")?).arg("--version").output().ok()?;
    String::from_utf8(output.stdout).ok()?.split('.').nth(1)?.parse().ok()
}
