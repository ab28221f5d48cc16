# Script: writes to OUTPUT a C file that defines each function which LIBRARY exports.

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T [A-Za-z][A-Za-z0-9_]*" functions "${symbols}")
set(source "")
foreach(function IN LISTS functions)
  string(REPLACE " T " "" name "${function}")
  string(APPEND source "void ${name}(void) { __builtin_trap(); }\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
