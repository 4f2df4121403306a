//! The one definition of every variable.

use super::variable::{Class, Syntax};

macro_rules! variables {
    ($($variant:ident = $name:literal, $class:ident, $syntax:expr $(, $effect:literal)?;)+) => {
        /// A registered environment variable: one of Triton's, or one of ours.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Variable {
            $(#[doc = concat!("`", $name, "`. " $(, $effect)?)] $variant,)+
        }

        impl Variable {
            /// Every variable, sorted by name.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in the environment.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// Whether it enters the cache key.
            pub const fn class(self) -> Class {
                match self {
                    $(Self::$variant => Class::$class,)+
                }
            }

            /// What it changes in sparsely apart from the cache key, if anything.
            pub const fn effect(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => variables!(@option $($effect)?),)+
                }
            }

            pub(super) const fn syntax(self) -> Syntax {
                use Syntax::*;
                match self {
                    $(Self::$variant => $syntax,)+
                }
            }
        }
    };
    (@option) => { None };
    (@option $effect:literal) => { Some($effect) };
}

// The cache key lists variables in this order, so it must stay sorted by name.
variables! {
    AllowLhsTmemLayoutConversion = "ALLOW_LHS_TMEM_LAYOUT_CONVERSION", Invalidating, Bytes;
    AmdgcnEnableDump = "AMDGCN_ENABLE_DUMP", Invalidating, Boolean,
        "Dumps each kernel that is compiled for HIP.";
    AmdgcnUseBufferOps = "AMDGCN_USE_BUFFER_OPS", Invalidating, Bytes;
    DisableFastReduction = "DISABLE_FAST_REDUCTION", Invalidating, Boolean,
        "Makes GPU kernels use plain reductions.";
    DisableLlvmOpt = "DISABLE_LLVM_OPT", Invalidating, Boolean,
        "Compiles GPU kernels without optimisation.";
    DisableMmaV3 = "DISABLE_MMA_V3", Invalidating, Bytes;
    DisableMmaV5 = "DISABLE_MMA_V5", Invalidating, Bytes;
    DisablePtxasOpt = "DISABLE_PTXAS_OPT", Invalidating, Boolean,
        "Assembles CUDA kernels without optimisation.";
    EnableMmaV5AttPipeline = "ENABLE_MMA_V5_ATT_PIPELINE", Invalidating, Bytes;
    LlvmEnableTiming = "LLVM_ENABLE_TIMING", Invalidating, Boolean,
        "Reports how long each GPU kernel takes to compile.";
    LlvmIrEnableDump = "LLVM_IR_ENABLE_DUMP", Invalidating, Bytes;
    LlvmPassPluginPath = "LLVM_PASS_PLUGIN_PATH", Invalidating, Bytes;
    MlirDisableMultithreading = "MLIR_DISABLE_MULTITHREADING", Invalidating, Boolean,
        "Compiles GPU kernels one at a time.";
    MlirDumpPath = "MLIR_DUMP_PATH", Invalidating, Bytes,
        "Sends dumps to this path.";
    MlirEnableDiagnostics = "MLIR_ENABLE_DIAGNOSTICS", Invalidating, Text,
        "Reports the GPU compiler's log.";
    MlirEnableDump = "MLIR_ENABLE_DUMP", Invalidating, Text,
        "Dumps the source of each GPU kernel, or of the one named.";
    MlirEnableTiming = "MLIR_ENABLE_TIMING", Invalidating, Boolean,
        "Reports how long each GPU kernel takes to compile.";
    NvptxEnableDump = "NVPTX_ENABLE_DUMP", Invalidating, Boolean,
        "Dumps the PTX of each kernel that is compiled for CUDA.";
    SparselyBackend = "SPARSELY_BACKEND", Neutral, OneOf(&["cpu", "cuda", "hip"]),
        "Sets the back end that commands use by default.";
    SparselyCacheDir = "SPARSELY_CACHE_DIR", Neutral, Bytes,
        "Sets the folder of the kernel cache.";
    SparselySimd = "SPARSELY_SIMD", Neutral, OneOf(&["scalar", "avx2", "avx512", "neon"]),
        "Sets the instruction set of the tuned paths.";
    SparselyThreads = "SPARSELY_THREADS", Neutral, Count,
        "Sets the number of threads.";
    StoreTmemToGlobalBypassSmem = "STORE_TMEM_TO_GLOBAL_BYPASS_SMEM", Invalidating, Bytes;
    TritonDefaultFpFusion = "TRITON_DEFAULT_FP_FUSION", Invalidating, Boolean,
        "When false, keeps GPU kernels from fusing a multiplication with an addition.";
    TritonDisableLineInfo = "TRITON_DISABLE_LINE_INFO", Invalidating, Boolean,
        "Compiles GPU kernels without line tables.";
    TritonDisableReshapeEncodingInference = "TRITON_DISABLE_RESHAPE_ENCODING_INFERENCE",
        Invalidating, Bytes;
    TritonEnableAsan = "TRITON_ENABLE_ASAN", Invalidating, Boolean,
        "Compiles GPU kernels with bounds checks.";
    TritonEnableLlvmDebug = "TRITON_ENABLE_LLVM_DEBUG", Invalidating, Bytes;
    TritonEnablePythonStacktrace = "TRITON_ENABLE_PYTHON_STACKTRACE", Neutral, Boolean,
        "Makes a command print a stack trace if it crashes.";
    TritonF32Default = "TRITON_F32_DEFAULT", Invalidating, Bytes;
    TritonHipGlobalPrefetch = "TRITON_HIP_GLOBAL_PREFETCH", Invalidating, Bytes;
    TritonHipLocalPrefetch = "TRITON_HIP_LOCAL_PREFETCH", Invalidating, Bytes;
    TritonHipUseAsyncCopy = "TRITON_HIP_USE_ASYNC_COPY", Invalidating, Bytes;
    TritonHipUseBlockPingpong = "TRITON_HIP_USE_BLOCK_PINGPONG", Invalidating, Bytes;
    TritonHipUseInThreadTranspose = "TRITON_HIP_USE_IN_THREAD_TRANSPOSE", Invalidating, Bytes;
    TritonLlvmDebugOnly = "TRITON_LLVM_DEBUG_ONLY", Invalidating, Bytes;
    TritonOverrideArch = "TRITON_OVERRIDE_ARCH", Invalidating, Architecture,
        "Compiles GPU kernels for this architecture.";
    TritonReproducerPath = "TRITON_REPRODUCER_PATH", Neutral, Bytes,
        "Saves a kernel's source, options and compiler version here before compiling it.";
    UseIrLoc = "USE_IR_LOC", Invalidating, Bytes;
}
