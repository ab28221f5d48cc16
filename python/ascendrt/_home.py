"""Where the toolkit is, and how the runtime is set up."""

from pathlib import Path
from typing import Any

from . import _extension, _values
from ._extension import ffi, lib

# In an editable install the built files are not beside this one.
HOME = Path(_extension.__file__).resolve().parent / "toolkit"


def info() -> dict[str, Any]:
    """The fields of ascendrt_info. "error" says why the settings are bad, or is None."""
    record = ffi.new("ascendrt_info *")
    lib.ascendrt_get_info(record)
    return {name: _values.load(getattr(record, name)) for name, _ in ffi.typeof(record[0]).fields}
