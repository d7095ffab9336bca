# shellcheck shell=bash
# start_wine: starts a new Wine in a new folder, `$work`, whose `bin` is on its path. Both go when the script ends.
start_wine() {
    need_debian wine wine wine64
    need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    work=$(mktemp -d)
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' WINEPATH="$work/bin;$work/prefix/bin"
    trap 'wineserver -k || true; rm -rf "$work"' EXIT
    mkdir -p "$work/bin" "$WINEPREFIX"
    # Otherwise Wine starts afresh for each program.
    wineserver -p
    wineboot -i >/dev/null 2>&1
    # It goes where Windows has it, since Python doesn't search the path for libraries.
    x86_64-w64-mingw32-gcc -shared "$(dirname "${BASH_SOURCE[0]}")/bcryptprimitives.c" -ladvapi32 \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}
