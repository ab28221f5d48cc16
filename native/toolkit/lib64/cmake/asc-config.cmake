# find_package(ASC), before project(... LANGUAGES ASC CXX), teaches CMake the Ascend C language.

include("${CMAKE_CURRENT_LIST_DIR}/../../compiler/ascendc_functions.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/asc")
