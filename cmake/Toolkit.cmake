# The rest of the tree that builds written for the vendor's toolkit expect: its library names, its
# environment scripts, its CMake files, and the Ascend C compiler driver with its headers.

# Each library name is an ELF filter: the linker sees placeholders, and the loader takes every
# symbol from libascendrt.so. A wheel cannot hold symlinks, a linker script fails dlopen, and a copy
# would have a state of its own.
set(placeholders ${PROJECT_BINARY_DIR}/placeholders.c)
add_custom_command(
  OUTPUT ${placeholders}
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:ascendrt>
          -DOUTPUT=${placeholders} -P ${CMAKE_CURRENT_LIST_DIR}/Placeholders.cmake
  DEPENDS ascendrt ${CMAKE_CURRENT_LIST_DIR}/Placeholders.cmake
  VERBATIM)
add_library(ascendrt_placeholders OBJECT ${placeholders})
target_compile_options(ascendrt_placeholders PRIVATE
  -fPIC -O0 -g0 -fno-asynchronous-unwind-tables -fno-sanitize=all)

foreach(name acl_rt acl_rt_impl ascendcl c_sec nnopbase opapi ops_blas ops_blasLt ops_sparse)
  add_library(ascendrt_as_${name} SHARED $<TARGET_OBJECTS:ascendrt_placeholders>)
  target_link_options(ascendrt_as_${name} PRIVATE LINKER:--filter=libascendrt.so,-z,nodelete)
  set_target_properties(ascendrt_as_${name} PROPERTIES
    OUTPUT_NAME ${name}
    INSTALL_RPATH $ORIGIN
    BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ascendrt_as_${name} LIBRARY DESTINATION ${ASCENDRT_HOME}/lib64)
endforeach()

foreach(package ops_blas ops_sparse)
  install(FILES ${PROJECT_BINARY_DIR}/version.info
    DESTINATION ${ASCENDRT_HOME}/share/info/${package})
endforeach()

install(PROGRAMS native/toolkit/set_env.sh DESTINATION ${ASCENDRT_HOME})
install(DIRECTORY native/toolkit/bin native/toolkit/libexec
  DESTINATION ${ASCENDRT_HOME}
  FILE_PERMISSIONS OWNER_WRITE OWNER_READ OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)

# The driver needs only a bare python3, so it also serves an installation without the package.
install(DIRECTORY python/ascendrt_cc DESTINATION ${ASCENDRT_HOME}/compiler
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY native/ascendc/ DESTINATION ${ASCENDRT_HOME}/compiler/include)
install(DIRECTORY native/toolkit/compiler native/toolkit/lib64 native/toolkit/tikcpp
  DESTINATION ${ASCENDRT_HOME})
foreach(folder compiler tools)
  install(FILES cmake/ascendc-elsewhere.cmake RENAME ascendc.cmake
    DESTINATION ${ASCENDRT_HOME}/${folder}/tikcpp/ascendc_kernel_cmake)
endforeach()
