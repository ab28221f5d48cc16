# The five ascendc_* functions, for ascendc.cmake and find_package(ASC) alike.
#
# Kernel sources are C++ sources whose compiler is started through the driver, so CMake itself
# tracks their headers and options. In a project with the ASC language they are ASC sources, unless
# it also includes ascendc.cmake, which sets ASCENDC_KERNEL_CMAKE_DIR.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.30)

get_filename_component(_ascendrt_home "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
set(ASCENDRT_HOME "${_ascendrt_home}" CACHE INTERNAL "The toolkit that builds the kernels")

# The command that starts the driver, up to the host compiler's name. ARGN holds its options.
function(_ascendc_driver result)
  set(driver ${ASCEND_PYTHON_EXECUTABLE} "${ASCENDRT_HOME}/bin/ascendrt-cc" ${ARGN})
  if(SOC_VERSION)
    list(APPEND driver "--npu-soc=${SOC_VERSION}")
  endif()
  set(${result} ${driver} --host-compiler PARENT_SCOPE)
endfunction()

# Adds the object library `objects`, for the kernel sources of `target`. `options` is a list.
function(_ascendc_objects target objects options)
  if(NOT ARGN)
    message(FATAL_ERROR "${target}: no kernel source is given")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${target}: kernels are built by the C++ compiler; add CXX to project()")
  endif()
  add_library(${objects} OBJECT ${ARGN})
  set_target_properties(${objects} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF
    CXX_SCAN_FOR_MODULES OFF
    COMPILE_WARNING_AS_ERROR OFF)
  if(CMAKE_ASC_COMPILER_LOADED AND NOT ASCENDC_KERNEL_CMAKE_DIR)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    target_compile_options(${objects} PRIVATE ${options})
    return()
  endif()

  set(renamed ${ARGN})
  list(FILTER renamed INCLUDE REGEX "\\.(asc|cce)$")
  set_source_files_properties(${renamed} PROPERTIES LANGUAGE CXX)
  _ascendc_driver(driver --ascend-c ${options})
  set_target_properties(${objects} PROPERTIES CXX_COMPILER_LAUNCHER "${driver}")
  target_compile_definitions(${objects} PRIVATE TILING_KEY_VAR=0)
  # The vendor builds kernels in a project of their own, which the host's -Werror does not reach.
  target_compile_options(${objects} PRIVATE -Wno-error)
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
    _ascendc_objects(${target} ${target} "" ${ARGN})
    _ascendc_link_runtime(${target})
    return()
  elseif(NOT kind MATCHES "^(STATIC|SHARED)$")
    message(FATAL_ERROR "ascendc_library(${target} ${type}): need STATIC, SHARED or OBJECT")
  elseif(CMAKE_ASC_COMPILER_LOADED AND NOT ASCENDC_KERNEL_CMAKE_DIR)
    add_library(${target} ${kind} ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    return()
  endif()

  set(objects ascendrt_objects_${target})
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  set(options "--launch-headers=${headers}")
  if(ASCEND_KERNEL_LAUNCH_ONLY)
    list(APPEND options --launch-only)
  endif()
  _ascendc_objects(${target} ${objects} "${options}" ${ARGN})

  # Compiling a kernel writes its launch header, under a name that CMake cannot know. Each header
  # includes this stamp, so whoever includes one is compiled after the kernels.
  set(stamp "${headers}/aclrtlaunch.stamp")
  file(MAKE_DIRECTORY "${headers}")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
    COMMENT "Generating the launch headers of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)

  add_library(${target} ${kind} $<TARGET_OBJECTS:${objects}> "${stamp}")
  set_target_properties(${target} PROPERTIES
    LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  _ascendc_link_runtime(${target} "${headers}")
  # Definitions and include directories that the library gets in other ways reach its kernels too.
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${objects} APPEND PROPERTY ${property}
      "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()

  include(GNUInstallDirs)
  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

function(ascendc_fatbin_library target)
  set(objects ascendrt_objects_${target})
  _ascendc_objects(${target} ${objects} --fatbin ${ARGN})
  get_filename_component(folder "${CMAKE_INSTALL_PREFIX}/fatbin/${target}" ABSOLUTE
    BASE_DIR "${CMAKE_BINARY_DIR}")
  _ascendc_driver(driver --fatbin)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  add_custom_command(OUTPUT "${folder}/${target}.o"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${driver} "${CMAKE_CXX_COMPILER}" ${flags}
            -o "${folder}/${target}.o" "$<TARGET_OBJECTS:${objects}>"
    DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
    COMMENT "Linking the fat binary ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${folder}/${target}.o")
endfunction()

# Applies ARGN, a scope and its values, to whatever compiles the target's kernels.
function(_ascendc_append target property)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "${target} is not a target; call ascendc_library first")
  elseif(TARGET ascendrt_objects_${target})
    set(target ascendrt_objects_${target})
  endif()
  set(values PRIVATE ${ARGN})
  if(property STREQUAL "COMPILE_DEFINITIONS")
    target_compile_definitions(${target} ${values})
  elseif(property STREQUAL "COMPILE_OPTIONS")
    # Kept in one piece, or CMake would drop the second -mllvm and leave its value behind.
    string(REGEX REPLACE ";(-mllvm|-include|-isystem);" ";SHELL:\\1 " values "${values}")
    target_compile_options(${target} ${values})
  else()
    target_include_directories(${target} ${values})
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
