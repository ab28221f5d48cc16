# Installs the library and its headers, with a CMake package and a pkg-config file.

include(CMakePackageConfigHelpers)

install(TARGETS ascendrt LIBRARY DESTINATION ${ASCENDRT_HOME}/lib64)
install(DIRECTORY native/include/ DESTINATION ${ASCENDRT_HOME}/include)

configure_file(cmake/ascendrt.pc.in ascendrt.pc @ONLY)
write_basic_package_version_file(ascendrt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ascendrt.pc DESTINATION ${ASCENDRT_HOME}/lib64/pkgconfig)
# Under share/, because Debian's CMake does not search lib64/.
install(FILES cmake/ascendrt-config.cmake ${PROJECT_BINARY_DIR}/ascendrt-config-version.cmake
  DESTINATION ${ASCENDRT_HOME}/share/cmake/ascendrt)

file(WRITE ${PROJECT_BINARY_DIR}/version.info "Version=9.1.0\n")
install(FILES ${PROJECT_BINARY_DIR}/version.info DESTINATION ${ASCENDRT_HOME}/share/info/runtime)
