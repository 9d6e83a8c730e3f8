#!/bin/sh
# Build the tools that Debian does not ship ready, from its packages of their sources:
# binutils for the C6x and the Blackfin, and GDB's Blackfin simulator.
# Usage: build_tools.sh FOLDER. What is in FOLDER/bin already is not built again.
set -eu
prefix=$1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

# build TARGET LAST_PROGRAM SOURCE_ARCHIVE PART...
build() {
    target=$1 program=$2 archive=$3
    shift 3
    [ ! -x "$prefix/bin/$target-$program" ] || return 0
    if [ ! -f "$archive" ] || ! { command -v flex && command -v bison && command -v m4; } >/dev/null; then
        echo "To build $target-$program: apt-get install binutils-source gdb-source build-essential flex bison m4" >&2
        exit 1
    fi
    folder=$work/$target-$program
    mkdir -p "$folder/source"
    cd "$folder"
    tar -xf "$archive" -C source --strip-components=1
    source/configure --target="$target" --prefix="$prefix" --disable-nls --disable-werror --disable-gdb \
        --disable-gprofng --without-zstd CFLAGS=-O0 MAKEINFO=true
    for part; do make -j"$(nproc)" MAKEINFO=true "all-$part"; done
    for part; do make MAKEINFO=true "install-$part"; done
}

build tic6x-elf as "$(echo /usr/src/binutils/binutils-*.tar.xz)" binutils gas
build bfin-elf as "$(echo /usr/src/binutils/binutils-*.tar.xz)" binutils ld gas
build bfin-elf run "$(echo /usr/src/gdb.tar.*)" sim
