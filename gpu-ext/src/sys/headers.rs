//! Has a C++ compiler compare every declaration and constant with the vendors' headers.

use std::fmt::Write;
use std::mem::offset_of;
use std::process::Command;

use super::backend::Backend;
use super::driver::{self, HipProperties};
use super::rtc;

/// A function's name, parameter types and result type, as Rust spells them.
pub(super) type Declaration = (&'static str, &'static [&'static str], &'static str);

/// Reduces a C type to what the ABI sees, so that handles and enums of either vendor compare.
const COMPARISON: &str = r"
#include <cstddef>
#include <type_traits>
template <int BYTES> struct Word;
template <class To> struct Pointer;
template <class T> constexpr auto reduce() {
  using Bare = std::remove_cv_t<T>;
  using Target = std::remove_pointer_t<Bare>;
  if constexpr (std::is_floating_point_v<Bare>) return (Bare *)nullptr;
  else if constexpr (!std::is_pointer_v<Bare>) return (Word<sizeof(Bare)> *)nullptr;
  else if constexpr (std::is_void_v<Target> || std::is_class_v<Target>) return (Word<8> *)nullptr;
  else return (Pointer<decltype(reduce<Target>())> *)nullptr;
}
template <class F> struct Abi;
template <class R, class... P> struct Abi<R(P...)> {
  using type = decltype(reduce<R>())(decltype(reduce<P>())...);
};
template <class A, class B>
constexpr bool agree = std::is_same_v<typename Abi<A>::type, typename Abi<B>::type>;
";

fn c_type(rust: &str) -> String {
    if let Some(target) = rust.strip_prefix("*mut ").or_else(|| rust.strip_prefix("*const ")) {
        return c_type(target) + "*";
    }
    String::from(match rust {
        "Status" | "c_int" | "c_uint" => "int",
        "c_char" | "u8" => "char",
        "Address" | "usize" => "size_t",
        "f32" => "float",
        "Handle" => "void*",
        "c_void" | "HipProperties" => "void",
        other => panic!("no C type for {other}"),
    })
}

/// Checks against each set of include folders in `variable`: sets apart by `;`, folders by `:`.
fn check(variable: &str, preamble: &str, declarations: &[Vec<Declaration>], facts: &[String]) {
    let mut source = format!("{COMPARISON}{preamble}\n");
    for (name, parameters, result) in declarations.concat() {
        let parameters: Vec<_> = parameters.iter().map(|rust| c_type(rust)).collect();
        let ours = format!("{}({})", c_type(result), parameters.join(", "));
        writeln!(source, "static_assert(agree<decltype({name}), {ours}>);").unwrap();
    }
    facts.iter().for_each(|fact| writeln!(source, "static_assert({fact});").unwrap());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("check.cpp");
    std::fs::write(&file, source).unwrap();
    for set in std::env::var(variable).expect(variable).split(';') {
        let output = Command::new("g++")
            .args(["-std=c++17", "-fsyntax-only", "-w"])
            .args(set.split(':').map(|include| format!("-I{include}")))
            .arg(&file)
            .output()
            .unwrap();
        assert!(output.status.success(), "{set}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
#[ignore = "needs the vendor's headers: tests/gpu/ci runs it"]
fn cuda_declarations_match_the_headers() {
    let cuda = Backend::Cuda;
    let declarations = [
        driver::Common::declarations(cuda),
        driver::Cuda::declarations(cuda),
        rtc::Common::declarations(cuda),
        rtc::Ptx::declarations(cuda),
    ];
    check(
        "CUDA_INCLUDES",
        "#include <cuda.h>\n#include <nvrtc.h>",
        &declarations,
        &[
            format!("CUDA_ERROR_OUT_OF_MEMORY == {}", driver::OUT_OF_MEMORY),
            format!("CUDA_ERROR_NO_DEVICE == {}", driver::NO_DEVICE),
            format!("CU_STREAM_DEFAULT == {}", driver::STREAM_BLOCKING),
            format!("CU_EVENT_DEFAULT == {}", driver::EVENT_TIMED),
            format!("CU_EVENT_DISABLE_TIMING == {}", driver::EVENT_UNTIMED),
            format!(
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR == {}",
                driver::CUDA_CAPABILITY_MAJOR
            ),
            format!(
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR == {}",
                driver::CUDA_CAPABILITY_MINOR
            ),
        ],
    );
}

#[test]
#[ignore = "needs the vendor's headers: tests/gpu/ci runs it"]
fn hip_declarations_match_the_headers() {
    let hip = Backend::Hip;
    let declarations = [
        driver::Common::declarations(hip),
        driver::Hip::declarations(hip),
        rtc::Common::declarations(hip),
    ];
    let preamble = "#define __HIP_PLATFORM_AMD__\n#define __HIP_DISABLE_CPP_FUNCTIONS__\n\
                    #include <hip/hip_runtime_api.h>\n#include <hip/hiprtc.h>";
    let architecture = offset_of!(HipProperties, architecture);
    check(
        "HIP_INCLUDES",
        preamble,
        &declarations,
        &[
            format!("hipErrorOutOfMemory == {}", driver::OUT_OF_MEMORY),
            format!("hipErrorNoDevice == {}", driver::NO_DEVICE),
            format!("hipStreamDefault == {}", driver::STREAM_BLOCKING),
            format!("hipEventDefault == {}", driver::EVENT_TIMED),
            format!("hipEventDisableTiming == {}", driver::EVENT_UNTIMED),
            format!("sizeof(hipDeviceProp_tR0600) == {}", size_of::<HipProperties>()),
            format!("offsetof(hipDeviceProp_tR0600, gcnArchName) == {architecture}"),
        ],
    );
}
