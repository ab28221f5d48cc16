# The driver only runs the C++ compiler, which CMake tests for itself.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
