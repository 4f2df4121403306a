//! What Triton's variables ask of a compilation.

use std::path::Path;

use super::architecture::Architecture;
use super::catalogue::Kernel;
use crate::Error;
use crate::host::env::{Environment, ProcessEnvironment, Variable};
use crate::sys::Backend;

/// `native`, unless `TRITON_OVERRIDE_ARCH` names another architecture of its back end.
pub(super) fn architecture(
    native: Architecture,
    variables: &ProcessEnvironment,
) -> Result<Architecture, Error> {
    let name = String::from_utf8_lossy(variables.bytes(Variable::TritonOverrideArch));
    if name.is_empty() {
        return Ok(native);
    }
    let named =
        name.parse().ok().filter(|named: &Architecture| named.backend() == native.backend());
    named.ok_or_else(|| Error::Architecture(name.into_owned()))
}

/// The compiler's command line, which starts with the architecture.
pub(super) fn options(
    kernel: Kernel,
    architecture: &Architecture,
    variables: &ProcessEnvironment,
) -> Vec<String> {
    let on = |variable| variables.boolean(variable);
    let backend = architecture.backend();
    let cuda = backend == Backend::Cuda;
    let optimised = !on(Variable::DisableLlvmOpt);
    let unfused = variables.three_way(Variable::TritonDefaultFpFusion) == Some(false);
    // NVRTC's only unoptimised build is its debug build, which has line tables of its own.
    let lines = !on(Variable::TritonDisableLineInfo) && (optimised || !cuda);
    let choices = [
        (true, "-std=c++17"),
        (optimised && !cuda, "-O3"),
        (!optimised, backend.pick("--device-debug", "-O0")),
        (on(Variable::DisablePtxasOpt) && cuda, "--ptxas-options=-O0"),
        (unfused || !kernel.may_fuse(), backend.pick("--fmad=false", "-ffp-contract=off")),
        (lines, backend.pick("--generate-line-info", "-gline-tables-only")),
        (on(Variable::TritonEnableAsan), "-DBOUNDS_CHECKED"),
        (on(Variable::DisableFastReduction), "-DPLAIN_REDUCTIONS"),
        (
            wants_log(variables),
            backend.pick("--ptxas-options=-v", "-Rpass-analysis=kernel-resource-usage"),
        ),
    ];
    let target = format!("{}={architecture}", backend.pick("--gpu-architecture", "--offload-arch"));
    let chosen = choices.into_iter().filter(|&(wanted, _)| wanted).map(|(_, option)| option.into());
    std::iter::once(target).chain(chosen).collect()
}

fn wants_log(variables: &ProcessEnvironment) -> bool {
    let variable = Variable::MlirEnableDiagnostics;
    !variables.bytes(variable).is_empty() && variables.three_way(variable) != Some(false)
}

/// What is to be shown of one kernel's compilation.
#[derive(Default, PartialEq)]
pub(super) struct Diagnostics<'a> {
    pub(super) source: bool,
    pub(super) assembly: bool,
    pub(super) log: bool,
    pub(super) timing: bool,
    pub(super) reproducer: Option<&'a Path>,
}

impl<'a> Diagnostics<'a> {
    pub(super) fn of(kernel: Kernel, backend: Backend, variables: &'a ProcessEnvironment) -> Self {
        let on = |variable| variables.boolean(variable);
        let named = variables.bytes(Variable::MlirEnableDump);
        Self {
            source: on(Variable::MlirEnableDump)
                || named == kernel.name().as_bytes()
                || named == kernel.to_string().as_bytes(),
            assembly: on(backend.pick(Variable::NvptxEnableDump, Variable::AmdgcnEnableDump)),
            log: wants_log(variables),
            timing: on(Variable::MlirEnableTiming) || on(Variable::LlvmEnableTiming),
            reproducer: variables.path(Variable::TritonReproducerPath),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
