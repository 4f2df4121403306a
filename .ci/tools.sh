# shellcheck shell=bash
# Installs the tools that the checks need, each only if it is missing. Source it from bash.
# Debian packages go into the system, and everything else into $TOOLS.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${TOOLS:-$ROOT/target/tools}
mkdir -p "$TOOLS"
export PATH="$TOOLS/bin:$PATH"

# step TITLE COMMAND...: runs the command under a heading, and says how long it took.
step() {
    local title=$1 start=$SECONDS
    shift
    echo "== $title"
    "$@"
    echo "== $title: passed in $((SECONDS - start)) s"
}

# as_root COMMAND...
as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need_apt PACKAGE...
need_apt() {
    local package missing=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# What cargo needs beside Rust itself, to build, test and lint the workspace.
need_toolchain() {
    need_apt g++ git
    command -v python3 >/dev/null || need_apt python3
    { cargo clippy --version && cargo fmt --version; } &>/dev/null || rustup component add clippy rustfmt
}

# need_conda FOLDER ARGUMENT...: packages from conda-forge, in $TOOLS/FOLDER.
need_conda() {
    local prefix=$TOOLS/$1
    shift
    [[ -e $prefix/.complete ]] && return
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $*" >&2; return 1; }
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >/dev/null
    touch "$prefix/.complete"
}

# need_pip PACKAGE...: Python packages, in $TOOLS/venv.
need_pip() {
    python3 -c 'import ensurepip' 2>/dev/null || need_apt python3-venv
    [[ -e $TOOLS/venv/bin/pip ]] || python3 -m venv "$TOOLS/venv"
    "$TOOLS/venv/bin/pip" install -q --disable-pip-version-check "$@"
}

# need_crate NAME: a program from crates.io. Debug builds are fast enough, and quick to make.
need_crate() {
    command -v "$1" >/dev/null || cargo install -q --locked --debug --root "$TOOLS" "$1"
}

# with_std_source COMMAND...: runs a cargo command that builds the standard library.
# Unstable features are allowed for that command alone, so that none can slip into the code.
with_std_source() {
    local library=lib/rustlib/src/rust/library source
    source=$(rustc --print sysroot)/$library
    if [[ ! -d $source ]]; then
        need_conda rust-src --no-deps "rust-src=$(rustc --version | cut -d' ' -f2)"
        source=$TOOLS/rust-src/$library
    fi
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source "$@"
}
