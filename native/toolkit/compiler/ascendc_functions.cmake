# The five ascendc_* functions, for ascendc.cmake and find_package(ASC) alike.
#
# Kernel sources are C++ sources whose compiler is started through the driver, so CMake itself
# tracks their headers and options.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.30)

get_filename_component(_ascendrt_home "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
set(ASCENDRT_HOME "${_ascendrt_home}" CACHE INTERNAL "The toolkit that builds the kernels")

# An object library of kernel sources. `driver_options` is a list.
function(_ascendc_objects target driver_options)
  if(NOT ARGN)
    message(FATAL_ERROR "${target}: no kernel source is given")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${target}: kernels are built by the C++ compiler; add CXX to project()")
  endif()
  set(driver "${ASCENDRT_HOME}/bin/ascendrt-cc" --ascend-c ${driver_options})
  if(ASCEND_PYTHON_EXECUTABLE)
    list(PREPEND driver "${ASCEND_PYTHON_EXECUTABLE}")
  endif()
  if(SOC_VERSION)
    list(APPEND driver "--npu-soc=${SOC_VERSION}")
  endif()
  set(renamed ${ARGN})
  list(FILTER renamed INCLUDE REGEX "\\.(asc|cce)$")
  set_source_files_properties(${renamed} PROPERTIES LANGUAGE CXX)

  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES
    CXX_COMPILER_LAUNCHER "${driver};--host-compiler"
    POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF
    CXX_SCAN_FOR_MODULES OFF
    COMPILE_WARNING_AS_ERROR OFF)
  target_compile_definitions(${target} PRIVATE TILING_KEY_VAR=0)
  # The vendor builds kernels in a project of their own, which the host's -Werror does not reach.
  target_compile_options(${target} PRIVATE -Wno-error)
  foreach(architecture IN LISTS CMAKE_ASC_ARCHITECTURES)
    target_compile_options(${target} PRIVATE --npu-arch=${architecture})
  endforeach()
endfunction()

function(_ascendc_link_runtime target)
  # Properties, so that the project may use either signature of target_link_libraries.
  foreach(prefix "" INTERFACE_)
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}INCLUDE_DIRECTORIES
      "${ASCENDRT_HOME}/include" ${ARGN})
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_DIRECTORIES "${ASCENDRT_HOME}/lib64")
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_LIBRARIES ascendcl dl pthread)
  endforeach()
endfunction()

function(ascendc_library target type)
  string(TOUPPER "${type}" kind)
  if(kind STREQUAL "OBJECT")
    _ascendc_objects(${target} "" ${ARGN})
    _ascendc_link_runtime(${target})
    return()
  elseif(NOT kind MATCHES "^(STATIC|SHARED)$")
    message(FATAL_ERROR "ascendc_library(${target} ${type}): need STATIC, SHARED or OBJECT")
  endif()

  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  set(options "--launch-headers=${headers}")
  if(ASCEND_KERNEL_LAUNCH_ONLY)
    list(APPEND options --launch-only)
  endif()
  _ascendc_objects(${target}_kernels "${options}" ${ARGN})

  # Compiling a kernel writes its launch header, under a name that CMake cannot know. Each header
  # includes this stamp, so whoever includes one is compiled after the kernels.
  set(stamp "${headers}/aclrtlaunch.stamp")
  file(MAKE_DIRECTORY "${headers}")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${target}_kernels "$<TARGET_OBJECTS:${target}_kernels>"
    COMMENT "Generating the launch headers of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)

  add_library(${target} ${kind} $<TARGET_OBJECTS:${target}_kernels> "${stamp}")
  set_target_properties(${target} PROPERTIES
    LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  _ascendc_link_runtime(${target} "${headers}")
  # Definitions and include directories that the library gets in other ways reach its kernels too.
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target}_kernels APPEND PROPERTY ${property}
      "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()

  include(GNUInstallDirs)
  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

function(ascendc_fatbin_library target)
  _ascendc_objects(${target}_kernels --fatbin ${ARGN})
  get_filename_component(folder "${CMAKE_INSTALL_PREFIX}/fatbin/${target}" ABSOLUTE
    BASE_DIR "${CMAKE_BINARY_DIR}")
  get_target_property(driver ${target}_kernels CXX_COMPILER_LAUNCHER)
  list(REMOVE_ITEM driver --ascend-c)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  add_custom_command(OUTPUT "${folder}/${target}.o"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${driver} "${CMAKE_CXX_COMPILER}" ${flags}
            -o "${folder}/${target}.o" "$<TARGET_OBJECTS:${target}_kernels>"
    DEPENDS ${target}_kernels "$<TARGET_OBJECTS:${target}_kernels>"
    COMMENT "Linking the fat binary ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${folder}/${target}.o")
endfunction()

# Appends ARGN, less its scope keywords, to a property of whatever compiles the target's kernels.
function(_ascendc_append target property)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "${target} is not a target; call ascendc_library first")
  elseif(TARGET ${target}_kernels)
    set(target ${target}_kernels)
  endif()
  set(values ${ARGN})
  list(FILTER values EXCLUDE REGEX "^(PRIVATE|PUBLIC|INTERFACE)$")
  if(property STREQUAL "COMPILE_DEFINITIONS")
    target_compile_definitions(${target} PRIVATE ${values})
  elseif(property STREQUAL "COMPILE_OPTIONS")
    # Kept in one piece, or CMake would drop the second -mllvm and leave its value behind.
    list(JOIN values ";" joined)
    string(REGEX REPLACE "(^|;)(-mllvm|-include|-isystem);" "\\1SHELL:\\2 " values "${joined}")
    target_compile_options(${target} PRIVATE ${values})
  else()
    target_include_directories(${target} PRIVATE ${values})
  endif()
endfunction()

function(ascendc_compile_definitions target)
  _ascendc_append(${target} COMPILE_DEFINITIONS ${ARGN})
endfunction()

function(ascendc_compile_options target)
  _ascendc_append(${target} COMPILE_OPTIONS ${ARGN})
endfunction()

function(ascendc_include_directories target)
  _ascendc_append(${target} INCLUDE_DIRECTORIES ${ARGN})
endfunction()

cmake_policy(POP)
