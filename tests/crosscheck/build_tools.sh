#!/bin/sh
# Build the tools that Debian does not ship ready, from its packages of their sources:
# binutils for the C6x and the Blackfin, GDB's Blackfin simulator, and GCC's C compiler for the Blackfin.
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

# Only the compiler proper, cc1, is built: the C that it is given needs no library.
[ ! -x "$prefix/bin/bfin-elf-cc1" ] || exit 0
archive=$(echo /usr/src/gcc-12/gcc-12.*.tar.xz)
if [ ! -f "$archive" ]; then
    echo "To build bfin-elf-cc1: apt-get install gcc-12-source libgmp-dev libmpfr-dev libmpc-dev" >&2
    exit 1
fi
mkdir -p "$work/gcc/source"
cd "$work/gcc"
tar -xf "$archive" -C source --strip-components=1
source/configure --target=bfin-elf --enable-languages=c --disable-nls --disable-lto --disable-plugin \
    --without-headers --without-isl --without-zstd CFLAGS=-O0 CXXFLAGS=-O0 MAKEINFO=true \
    CFLAGS_FOR_BUILD=-O0 CXXFLAGS_FOR_BUILD=-O0
make -j"$(nproc)" MAKEINFO=true TARGET-gcc=cc1 all-gcc
install -s gcc/cc1 "$prefix/bin/bfin-elf-cc1"
