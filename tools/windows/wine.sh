# shellcheck shell=bash
# start_wine FOLDER: starts a new Wine in a folder, whose `bin` is on its path. `wineserver -k` ends it.
start_wine() {
    need_debian wine wine wine64
    need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    export WINEPREFIX=$1/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' WINEPATH="$1/bin;$1/prefix/bin"
    mkdir -p "$1/bin" "$WINEPREFIX"
    # Otherwise Wine starts afresh for each program.
    wineserver -p
    x86_64-w64-mingw32-gcc -shared "$(dirname "${BASH_SOURCE[0]}")/bcryptprimitives.c" -ladvapi32 -o "$1/bin/bcryptprimitives.dll"
    wineboot -i >/dev/null 2>&1
}
