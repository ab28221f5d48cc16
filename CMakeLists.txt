cmake_minimum_required(VERSION 3.20...3.31)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(ascendrt VERSION ${version} LANGUAGES C)

option(ASCENDRT_VECTOR_KERNELS "Build vector kernels beside the plain C11 ones" ON)
option(ASCENDRT_EMULATE_AVX512 "Build the 512-bit kernels for AVX2, to test them without AVX-512" OFF)
option(ASCENDRT_WERROR "Treat warnings as errors" OFF)
option(ASCENDRT_BUILD_TESTS "Build the native tests" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The installation is laid out like the vendor's toolkit, in the wheel and under a plain prefix.
if(SKBUILD)
  set(ASCENDRT_HOME ascendrt/toolkit)
else()
  set(ASCENDRT_HOME .)
endif()

include(cmake/Library.cmake)
include(cmake/Package.cmake)
include(cmake/Toolkit.cmake)
if(SKBUILD)
  include(cmake/Python.cmake)
endif()
if(ASCENDRT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
