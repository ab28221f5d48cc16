# find_package(ascendrt) defines the target ascendrt::ascendrt.
get_filename_component(ascendrt_HOME "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET ascendrt::ascendrt)
  add_library(ascendrt::ascendrt SHARED IMPORTED)
  set_target_properties(ascendrt::ascendrt PROPERTIES
    IMPORTED_LOCATION "${ascendrt_HOME}/lib64/libascendrt.so"
    IMPORTED_SONAME libascendrt.so
    INTERFACE_INCLUDE_DIRECTORIES "${ascendrt_HOME}/include")
endif()
