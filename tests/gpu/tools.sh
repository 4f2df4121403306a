# shellcheck shell=bash
# Installs the vendors' compilers and headers, each only if it is missing, and names them in
# variables. Source it from bash.

# shellcheck source=.ci/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../.ci/tools.sh"

# need_wheels FOLDER PACKAGE...: the files of Python packages, in $TOOLS/FOLDER.
need_wheels() {
    [[ -e $TOOLS/$1/.complete ]] && return
    need_pip --no-deps --no-compile --upgrade --target "$TOOLS/$1" "${@:2}"
    touch "$TOOLS/$1/.complete"
}

need_cuda_12() {
    need_wheels cuda-12 'nvidia-cuda-nvrtc-cu12==12.9.*' 'nvidia-cuda-runtime-cu12==12.9.*'
    export NVRTC_12=$TOOLS/cuda-12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12
}

need_cuda_13() {
    need_wheels cuda-13 'nvidia-cuda-nvrtc==13.*' 'nvidia-cuda-runtime==13.*'
    export NVRTC_13=$TOOLS/cuda-13/nvidia/cu13/lib/libnvrtc.so.13
}

need_hip() {
    need_conda hip-6 hip-runtime-amd=6.3.3
    export HIPRTC=$TOOLS/hip-6/lib/libhiprtc.so.6
}

# need_hip_headers MAJOR TRITON: Triton's wheels are the one package with the headers of HIP 6 and
# 7. They lack hiprtc.h, which comes from Debian's older HIP.
need_hip_headers() {
    local folder=$TOOLS/hip-headers-$1
    HIP_INCLUDES=${HIP_INCLUDES:+$HIP_INCLUDES;}$folder/include
    export HIP_INCLUDES
    [[ -e $folder/include/hip/hiprtc.h ]] && return
    rm -rf "$folder"
    need_pip --no-deps --no-compile --target "$folder/wheel" "triton==$2"
    mv "$folder/wheel/triton/backends/amd/include" "$folder"
    (cd "$folder" && { apt-get download -qq libamdhip64-dev 2>/dev/null || { as_root apt-get update -qq && apt-get download -qq libamdhip64-dev; }; })
    dpkg --extract "$folder"/*.deb "$folder/debian"
    cp "$folder/debian/usr/include/hip/hiprtc.h" "$folder/include/hip"
    rm -r "$folder"/{wheel,debian,*.deb}
}

need_cuda_headers() {
    need_cuda_12
    need_cuda_13
    local old=$TOOLS/cuda-12/nvidia
    export CUDA_INCLUDES="$old/cuda_runtime/include:$old/cuda_nvrtc/include;$TOOLS/cuda-13/nvidia/cu13/include"
}
