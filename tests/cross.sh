# shellcheck shell=bash
# Sourced by the scripts that build for other processors.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
chips=(thumbv7em-none-eabihf thumbv6m-none-eabi)
# One folder for all of them, so that each chip's `core` is compiled once.
cross_dir=${CARGO_TARGET_DIR:-$root/target}/cross

# cross TARGET COMMAND [ARGUMENT...] runs a cargo command for TARGET.
#
# Unless rustup has added the target, its standard library is built from the source in $RUST_SRC,
# by default that of rustup's rust-src component.
cross() {
    local target=$1 command=$2 crates=${STD_CRATES:-core}
    shift 2
    local cargo=(cargo "$command" --target "$target" --target-dir "$cross_dir")
    if [[ -d $(rustc --print target-libdir --target "$target") ]]; then
        "${cargo[@]}" "$@"
        return
    fi
    [[ $target != *-linux-* ]] || crates=std
    RUSTC_BOOTSTRAP=1 \
        __CARGO_TESTS_ONLY_SRC_ROOT=${RUST_SRC:-$(rustc --print sysroot)}/lib/rustlib/src/rust/library \
        "${cargo[@]}" -Zbuild-std="$crates" "$@"
}
