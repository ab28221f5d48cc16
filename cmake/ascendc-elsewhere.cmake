# Older projects look for ascendc.cmake here.
include("${CMAKE_CURRENT_LIST_DIR}/../../../tikcpp/ascendc_kernel_cmake/ascendc.cmake")
