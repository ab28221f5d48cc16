# Tests in C, which can run under sanitizers. CMakePresets.json has the usual ways to build them.

add_custom_target(native_tests)
add_custom_target(fuzzers)

add_library(test_options INTERFACE)
target_compile_definitions(test_options INTERFACE _GNU_SOURCE)
target_compile_options(test_options INTERFACE -std=c11 -ffp-contract=off -Wall -Wextra -Wshadow
  $<$<BOOL:${ASCENDRT_WERROR}>:-Werror>)
target_link_libraries(test_options INTERFACE Threads::Threads m)

configure_file(${PROJECT_BINARY_DIR}/version.info share/info/runtime/version.info COPYONLY)
set(home ASCEND_HOME_PATH=${CMAKE_CURRENT_BINARY_DIR})

function(add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;LINK")
  add_executable(${name} ${given_SOURCES})
  target_link_libraries(${name} PRIVATE test_options ${given_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

function(add_test_program name)
  add_program(${name} ${ARGN})
  add_dependencies(native_tests ${name})
endfunction()

add_library(harness OBJECT harness.c)
target_link_libraries(harness PRIVATE test_options)
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR}/native/include)

foreach(name runtime checker)
  add_test_program(${name} SOURCES ${name}.c LINK harness ascendrt)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# The checker words a finding inside its SIGSEGV handler, and ThreadSanitizer objects to malloc in
# any handler. This signal comes only from the program's own access to the runtime's memory.
set_tests_properties(checker PROPERTIES ENVIRONMENT TSAN_OPTIONS=report_signal_unsafe=0)

set(families blas transform sparse nn)
list(TRANSFORM families REPLACE ".+" "routines_\\0.c" OUTPUT_VARIABLE cases)
add_test_program(routines SOURCES routines.c ${cases} LINK harness ascendrt)
foreach(family ${families})
  add_test(NAME routines.${family} COMMAND routines ${family})
endforeach()

add_test_program(stress SOURCES stress.c stress_private.c stress_shared.c LINK harness ascendrt)
string(REGEX MATCH "-fsanitize" sanitized "${CMAKE_C_FLAGS}")
target_compile_definitions(stress PRIVATE SANITIZED=$<BOOL:${sanitized}>)
foreach(checking 0 1)
  add_test(NAME stress.check_${checking} COMMAND stress 30000 1)
  set_tests_properties(stress.check_${checking} PROPERTIES ENVIRONMENT ASCENDRT_CHECK=${checking})
endforeach()

# Two tests link the library's own objects once more: to call an internal function, and to intercept
# its requests for resources.
get_target_property(vector_objects ascendrt SOURCES)
list(FILTER vector_objects INCLUDE REGEX TARGET_OBJECTS)

add_test_program(parallel SOURCES parallel.c $<TARGET_OBJECTS:ascendrt> ${vector_objects}
  LINK harness ${CMAKE_DL_LIBS})
add_dependencies(parallel ascendrt)
target_include_directories(parallel PRIVATE ${PROJECT_SOURCE_DIR}/native)
add_test(NAME parallel COMMAND parallel)

set(wrapped malloc calloc realloc aligned_alloc strdup memfd_create mmap pthread_create)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
add_library(starved SHARED starvation_hooks.c $<TARGET_OBJECTS:ascendrt> ${vector_objects})
add_dependencies(starved ascendrt)
target_link_libraries(starved PRIVATE test_options ${CMAKE_DL_LIBS})
target_link_options(starved PRIVATE ${wrapped})
add_test_program(starvation SOURCES starvation.c LINK harness starved)
add_library(starvation_kernel MODULE starvation_kernel.c)
target_include_directories(starvation_kernel PRIVATE ${PROJECT_SOURCE_DIR}/native/include)
add_dependencies(starvation starvation_kernel)
target_compile_definitions(starvation PRIVATE
  FUZZ_CORPUS="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus"
  KERNEL_MODULE="$<TARGET_FILE:starvation_kernel>")
foreach(observers plain observed)
  foreach(duration once persistent)
    add_test(NAME starvation.${observers}.${duration} COMMAND starvation ${observers} ${duration})
    set_tests_properties(starvation.${observers}.${duration} PROPERTIES
      ENVIRONMENT ${home})
  endforeach()
endforeach()

foreach(parser config settings fault_rules)
  if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_program(fuzz_${parser} SOURCES ../fuzz/${parser}.c LINK ascendrt -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${parser})
  endif()
  add_test_program(replay_${parser} SOURCES ../fuzz/${parser}.c ../fuzz/replay.c LINK ascendrt)
  file(GLOB corpus CONFIGURE_DEPENDS ../fuzz/corpus/${parser}/*)
  add_test(NAME corpus.${parser} COMMAND replay_${parser} ${corpus})
endforeach()

# pytest makes the hostile calls on the installed library. Here they meet the sanitized one.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_FLAGS MATCHES address)
  execute_process(COMMAND python3 -c "import cffi, sys; print(sys.executable, end='')"
    OUTPUT_VARIABLE python ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE libasan OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(options detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=1024)
  add_test(NAME hostile
    COMMAND env ${home} LD_PRELOAD=${libasan} ASAN_OPTIONS=${options}
            ${python} -m hostile.sweep $<TARGET_FILE:ascendrt>
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(hostile PROPERTIES COST 100 DISABLED $<NOT:$<BOOL:${python}>>)
  if(NOT python)
    message(WARNING "The test of hostile arguments is disabled: it needs python3 with cffi")
  endif()
endif()
