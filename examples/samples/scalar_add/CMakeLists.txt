cmake_minimum_required(VERSION 3.16)
project(scalar_add)

set(SOC_VERSION $ENV{SOC_VERSION})
set(CMAKE_BUILD_TYPE Debug CACHE STRING "Build type" FORCE)
set(CMAKE_INSTALL_PREFIX ${CMAKE_CURRENT_LIST_DIR}/out CACHE PATH "Install prefix" FORCE)
include($ENV{ASCENDC_CMAKE_DIR}/ascendc.cmake)

add_compile_options(-O2 -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 -Wall -Werror)
ascendc_library(kernels STATIC kernel.cpp)
add_executable(main main.cpp)
target_link_libraries(main PRIVATE kernels ${ASCEND_CANN_PACKAGE_PATH}/lib64/libacl_rt.so)
install(TARGETS main)
