cmake_minimum_required(VERSION 3.16)
project(fat_binary)

set(SOC_VERSION $ENV{SOC_VERSION})
set(CMAKE_BUILD_TYPE Debug CACHE STRING "Build type" FORCE)
set(CMAKE_INSTALL_PREFIX ${CMAKE_CURRENT_LIST_DIR}/out CACHE PATH "Install prefix" FORCE)
include($ENV{ASCENDC_CMAKE_DIR}/ascendc.cmake)

ascendc_fatbin_library(scale kernel.cpp)
add_executable(main main.cpp)
target_include_directories(main PRIVATE ${ASCEND_CANN_PACKAGE_PATH}/include)
target_link_directories(main PRIVATE ${ASCEND_CANN_PACKAGE_PATH}/lib64)
target_link_libraries(main PRIVATE ascendcl)
install(TARGETS main RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
