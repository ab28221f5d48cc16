# Every function of ascendc.cmake, in the manner of the vendor's runtime samples.
cmake_minimum_required(VERSION 3.16)
project(kernels)

set(SOC_VERSION $ENV{SOC_VERSION})
set(RUN_MODE npu CACHE STRING "")
set(CMAKE_BUILD_TYPE Debug CACHE STRING "" FORCE)
set(CMAKE_INSTALL_PREFIX "${CMAKE_CURRENT_LIST_DIR}/out" CACHE STRING "" FORCE)
include($ENV{ASCENDC_CMAKE_DIR}/ascendc.cmake)
include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
add_compile_options(-O2 -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 -Wall -Werror)

ascendc_library(ops static ../kernel_func/report.cpp)
ascendc_compile_definitions(ops PRIVATE -DFIRST=1)
ascendc_compile_definitions(ops PRIVATE SECOND=2)
ascendc_include_directories(ops PRIVATE ../kernel_func/inc)
ascendc_compile_options(ops PRIVATE --cce-auto-sync -mllvm -cce-one -mllvm -cce-two
  -forward-options-to-host-compiler -DTHIRD=3)

set(named ${CMAKE_CURRENT_SOURCE_DIR}/../kernel_func/named.cpp)
ascendc_fatbin_library(ops_kernels ${named})
ascendc_compile_definitions(ops_kernels PRIVATE NAME="fat binary")

set(ASCEND_KERNEL_LAUNCH_ONLY ON)
ascendc_library(launch_only SHARED ${named})
ascendc_compile_definitions(launch_only PRIVATE NAME="shared")

add_executable(main main.cpp)
target_link_libraries(main PRIVATE ops launch_only)
install(TARGETS main RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
