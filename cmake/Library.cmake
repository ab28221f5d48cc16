# libascendrt: every C file in the layers below, with each *_simd.c once per instruction set.

find_package(Threads REQUIRED)

add_library(ascendrt_options INTERFACE)
target_include_directories(ascendrt_options INTERFACE native native/include)
target_compile_definitions(ascendrt_options INTERFACE
  _GNU_SOURCE
  ART_VERSION="${PROJECT_VERSION}"
  ART_VECTOR_KERNELS=$<BOOL:${ASCENDRT_VECTOR_KERNELS}>
  ART_EMULATE_AVX512=$<BOOL:${ASCENDRT_EMULATE_AVX512}>)
# No contraction: a result has the same bits with and without fused multiply-add.
target_compile_options(ascendrt_options INTERFACE
  -std=c11 -fPIC -fno-plt -fvisibility=hidden -ffp-contract=off -fno-math-errno
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  $<$<BOOL:${ASCENDRT_WERROR}>:-Werror>)

set(layers os kernels runtime check blas sparse nn)
list(TRANSFORM layers REPLACE ".+" "native/\\0/*.c")
file(GLOB sources CONFIGURE_DEPENDS ${layers})
set(simd_sources ${sources})
list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
list(FILTER sources EXCLUDE REGEX "_simd\\.c$")

add_library(ascendrt SHARED ${sources})
add_library(ascendrt::ascendrt ALIAS ascendrt)
target_include_directories(ascendrt INTERFACE
  native/include)
target_link_libraries(ascendrt PRIVATE
  ascendrt_options Threads::Threads m ${CMAKE_DL_LIBS})
# Threads and signal handlers outlive dlclose, so the code has to as well.
target_link_options(ascendrt PRIVATE LINKER:-z,nodelete)
# Export nothing of a static library that the compiler adds, such as the one for coverage.
target_link_options(ascendrt PRIVATE LINKER:--exclude-libs,ALL)

function(ascendrt_add_isa isa vector_bytes)
  add_library(ascendrt_${isa} OBJECT ${simd_sources})
  target_link_libraries(ascendrt_${isa} PRIVATE ascendrt_options)
  target_compile_definitions(ascendrt_${isa} PRIVATE ART_ISA=${isa} ART_VECTOR_BYTES=${vector_bytes})
  target_compile_options(ascendrt_${isa} PRIVATE ${ARGN})
  target_sources(ascendrt PRIVATE $<TARGET_OBJECTS:ascendrt_${isa}>)
endfunction()

if(ASCENDRT_VECTOR_KERNELS AND simd_sources)
  ascendrt_add_isa(baseline 16)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2 -mavx2 -mfma -mf16c)
    ascendrt_add_isa(avx2 32 ${avx2})
    if(ASCENDRT_EMULATE_AVX512)
      ascendrt_add_isa(avx512 64 ${avx2} -Wno-psabi)
    else()
      ascendrt_add_isa(avx512 64 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    endif()
  endif()
endif()
