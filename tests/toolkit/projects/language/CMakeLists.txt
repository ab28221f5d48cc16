# The ASC language, in the manner of the vendor's Ascend C examples.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
find_package(ASC REQUIRED)
project(language LANGUAGES ASC CXX)

add_library(shared SHARED shared.cpp)
set_source_files_properties(shared.cpp PROPERTIES LANGUAGE ASC)
ascendc_library(archive STATIC archive.asc)
ascendc_compile_definitions(archive PRIVATE NAME="archive")

ascendc_fatbin_library(binary archive.asc)
ascendc_compile_definitions(binary PRIVATE NAME="binary")

add_executable(demo demo.asc host.cpp)
target_link_libraries(demo PRIVATE shared archive m dl)
ascendc_compile_definitions(demo PRIVATE SCENARIO_NUM=${SCENARIO_NUM})
target_compile_options(demo PRIVATE
  $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
