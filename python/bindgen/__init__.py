"""Generates the Python bindings from the public headers. It runs at build time and is not shipped.

`headers` reads the declarations, `crossings` decides how each parameter crosses between Python and
C, `structures` gives each C structure a dataclass, and `output` writes the files.
"""
