# shellcheck shell=bash
# What the hosts' scripts share. They install what a Debian machine lacks; tools that aren't Debian's go to a cache.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
tools=${LEDGER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ledger}
bundles=$target/hosts/bundles
# shellcheck disable=SC2034 # The scripts use it.
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# documented HOST LANGUAGE: prints the first program of a host's page.
documented() { awk -v fence="\`\`\`$2" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$root/docs/hosts/$1.md"; }

# need_debian COMMAND PACKAGE...: installs the packages, unless the command is there.
need_debian() {
    command -v "$1" >/dev/null && return
    local apt=(apt-get -qq -o DPkg::Lock::Timeout=300)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${@:2}"
}

# need_python REQUIREMENT: puts a PyPI package's commands on the path.
need_python() {
    local home=$tools/${1//==/-}
    if [ ! -e "$home/ready" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || need_debian python3-venv python3-venv
        python3 -m venv "$home"
        "$home/bin/pip" install -q --disable-pip-version-check "$1"
        touch "$home/ready"
    fi
    PATH=$home/bin:$PATH
}

need_node() {
    need_debian npm npm
    node -e 'process.exit(require("node:util").styleText ? 0 : 1)' || fail "install Node 20.12 or later"
}

need_chromium() {
    [ -n "${CHROMIUM:-}" ] || need_debian chromium chromium
}

# Lets Cargo build the standard library, with `-Zbuild-std`. Sets `rust_library` to its source.
need_rust_source() {
    export RUSTC_BOOTSTRAP=1
    rust_library=$(rustc --print sysroot)/lib/rustlib/src/rust/library
    [ -d "$rust_library" ] && return
    command -v micromamba >/dev/null || { rustup component add rust-src && return; }
    local rust
    rust=$(rustc -V | cut -d' ' -f2)
    rust_library=$tools/rust-src-$rust/lib/rustlib/src/rust/library
    [ -d "$rust_library" ] || micromamba create -qy -p "$tools/rust-src-$rust" -c conda-forge --no-deps "rust-src=$rust"
    export __CARGO_TESTS_ONLY_SRC_ROOT=$rust_library
}

# Lets Cargo build for x86-64 Windows, with MinGW. Where the toolchain has no standard library for that, it is built from source.
need_windows_target() {
    local triple=x86_64-pc-windows-gnu objects object
    need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    [ -d "$(rustc --print sysroot)/lib/rustlib/$triple" ] && return
    need_rust_source
    objects=$tools/windows-start-$(rustc -V | cut -d' ' -f2)
    mkdir -p "$objects"
    # These start a program, and are no part of what Cargo builds.
    for object in rsbegin rsend; do
        [ -e "$objects/$object.o" ] ||
            rustc --target $triple --emit obj -C panic=abort -A warnings "$rust_library/rtstartup/$object.rs" -o "$objects/$object.o"
    done
    export CARGO_UNSTABLE_BUILD_STD=std CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L $objects"
}

need_dotnet() {
    if ! command -v dotnet >/dev/null; then
        if [ ! -e "$tools/dotnet/ready" ]; then
            command -v micromamba >/dev/null || fail "install the .NET 8 SDK, or micromamba to fetch it"
            micromamba create -y -q -p "$tools/dotnet" -c conda-forge dotnet-sdk=8
            touch "$tools/dotnet/ready"
        fi
        export DOTNET_ROOT=$tools/dotnet/lib/dotnet
        PATH=$DOTNET_ROOT:$PATH
    fi
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
}

# Debian's Mono is too old for netstandard2.1.
need_mono() {
    if [ ! -e "$tools/mono/ready" ]; then
        command -v micromamba >/dev/null || fail "install micromamba, to fetch Mono"
        micromamba create -y -q -p "$tools/mono" -c conda-forge mono=6.12
        touch "$tools/mono/ready"
    fi
}

# Sets GODOT, unless it already names a Godot 4.6.
need_godot() {
    [ -n "${GODOT:-}" ] && return
    GODOT=$tools/godot/bin/godot
    [ -x "$GODOT" ] || "$root/hosts/godot/get-godot" "$tools/godot"
}

# Builds the C library, and in $bundles the rules that the tests load.
build_library_and_bundles() {
    cargo build -q --manifest-path "$root/Cargo.toml" -p ledger-c -p ledger-cli
    mkdir -p "$bundles"
    for rules in "$root"/hosts/fixtures/*.ledger "$root/content/cookbook/mechanics/odds.ledger"; do
        "$target/debug/ledgerc" build "$rules" -o "$bundles/$(basename "$rules" .ledger).lbc"
    done
    "$target/debug/ledgerc" build "$root/hosts/fixtures/texts.ledger" --moddable -o "$bundles/moddable.lbc"
    cp "$root/hosts/fixtures/texts.po" "$bundles"
}
