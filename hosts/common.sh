# shellcheck shell=bash
# What the hosts' scripts share. They install what a Debian machine lacks; tools that aren't Debian's go to a cache.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
tools=${LEDGER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ledger}
bundles=$target/hosts/bundles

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
        python3 -m venv "$home"
        "$home/bin/pip" install -q --disable-pip-version-check "$1"
        touch "$home/ready"
    fi
    PATH=$home/bin:$PATH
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
