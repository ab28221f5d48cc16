cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(asc_project LANGUAGES ASC CXX)

add_executable(demo sum.asc)
target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
