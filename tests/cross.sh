# shellcheck shell=bash
# Sourced by the scripts that build for other processors.

# shellcheck source=.ci/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/../.ci/tools.sh"

# shellcheck disable=SC2034
CHIPS=(thumbv7em-none-eabihf thumbv6m-none-eabi)
# One folder for every workspace, so that each target's standard library is compiled once.
CROSS=$ROOT/target/cross

# cross TARGET COMMAND [ARGUMENT...]: a cargo command for another target.
# Unless rustup has added that target, $STD_CRATES (by default core) are built from source.
cross() {
    local cargo=(cargo "$2" --locked --target "$1" --target-dir "$CROSS")
    if [[ -d $(rustc --print target-libdir --target "$1") ]]; then
        "${cargo[@]}" "${@:3}"
    else
        with_std_source "${cargo[@]}" -Zbuild-std="${STD_CRATES:-core}" "${@:3}"
    fi
}
