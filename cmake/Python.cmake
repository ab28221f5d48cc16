# The Python extension and its typed module, both generated from the public headers.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)

set(generated ${PROJECT_BINARY_DIR}/python)
set(generated_modules ${generated}/_api.py ${generated}/_signatures.py)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS native/include/*.h python/bindgen/*.py)
add_custom_command(
  OUTPUT ${generated}/_extension.c ${generated_modules}
  COMMAND Python::Interpreter -B -m bindgen
          ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/native/include ${generated}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/python
  DEPENDS ${generator_inputs} native/runtime/binding.h python/extension/hooks.h
  VERBATIM)

Python_add_library(_extension MODULE USE_SABI 3.10 WITH_SOABI
  ${generated}/_extension.c python/extension/hooks.c)
target_include_directories(_extension PRIVATE native python/extension)
target_link_libraries(_extension PRIVATE ascendrt ${CMAKE_DL_LIBS})
set_target_properties(_extension PROPERTIES
  C_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN/toolkit/lib64)
# Hundreds of one-line functions: more optimisation only makes the build slower.
set_source_files_properties(${generated}/_extension.c PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(python/extension/hooks.c PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra;$<$<BOOL:${ASCENDRT_WERROR}>:-Werror>")

# py.typed goes with the generated modules, so that type checkers find them in an editable install.
file(TOUCH ${generated}/py.typed)
install(TARGETS _extension LIBRARY DESTINATION ascendrt)
install(FILES ${generated_modules} ${generated}/py.typed DESTINATION ascendrt)

# set_env.sh and the pytest option put this folder on the path. Nothing else makes `acl` importable.
install(FILES python/shim/acl.py DESTINATION ${ASCENDRT_HOME}/python/site-packages)
