"""The compiler driver: the host compiler, taught Ascend C.

A source goes through the host preprocessor, so that macros, conditions and includes are settled and
line markers lead back to the user's files. What is still not C++ is then rewritten, line for line.

This package is installed inside the toolkit and imports only the standard library.
"""
