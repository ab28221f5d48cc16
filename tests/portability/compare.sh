#!/usr/bin/env bash
# Builds the library four ways, with warnings as errors, and requires the same result bits from
# each build and instruction set. Needs an x86-64 machine with gcc, clang, the aarch64 cross
# compiler and qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=build/portability
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

# NAME COMPILER [CMAKE OPTION...]
build() {
    local directory=$out/$1 compiler=$2
    shift 2
    cmake -S . -B "$directory" -DCMAKE_C_COMPILER="$compiler" -DASCENDRT_WERROR=ON "$@" >/dev/null
    cmake --build "$directory" --target ascendrt --parallel "$(nproc)" >/dev/null
    "$compiler" -std=c11 -O2 -Wall -Wextra -Werror -Inative/include tests/portability/digest.c \
        -o "$directory/digest" -L"$directory" -lascendrt -lm -Wl,-rpath,'$ORIGIN'
}

# NAME ISA THREADS [EMULATOR]
compare() {
    ASCENDRT_ISA=$2 ASCENDRT_THREADS=$3 "${@:4}" "$out/$1/digest" | diff "$out/expected" -
    echo "$1, $2, $3 threads: the same $(wc -l <"$out/expected") hashes"
}

build plain gcc -DASCENDRT_VECTOR_KERNELS=OFF
ASCENDRT_THREADS=1 $out/plain/digest >$out/expected

isas=(scalar baseline)
if grep -qw avx2 /proc/cpuinfo; then isas+=(avx2); fi
if grep -qw avx512vl /proc/cpuinfo; then isas+=(avx512); fi
for compiler in gcc clang; do
    build $compiler $compiler
    for isa in "${isas[@]}"; do compare $compiler "$isa" 3; done
done

build aarch64 aarch64-linux-gnu-gcc -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
for isa in scalar neon; do compare aarch64 $isa 2 qemu-aarch64; done
