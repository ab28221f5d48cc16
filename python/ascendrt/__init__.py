"""Run, test and debug AscendCL programs on an ordinary CPU.

The C functions and constants are here under their own names: outputs first, status last.
`to_device`, `blas` and `sparse` work on arrays, and `from ascendrt import acl` gives pyACL.

PYTEST_DONT_REWRITE: pytest would otherwise warn whenever this is imported before it starts.
"""

import importlib as _importlib
import typing as _typing

from . import _api
from ._api import *  # noqa: F403
from ._errors import AclError as AclError
from ._status import Status as Status

if _typing.TYPE_CHECKING:
    from . import blas as blas
    from . import sparse as sparse
    from ._arrays import DeviceArray as DeviceArray
    from ._arrays import to_device as to_device
    from ._streams import Event as Event
    from ._streams import Stream as Stream

    __version__: str
else:
    # Imported on first use, because NumPy takes longer to load than all the rest.
    _LAZY = {
        "blas": "blas",
        "sparse": "sparse",
        "DeviceArray": "_arrays",
        "to_device": "_arrays",
        "Event": "_streams",
        "Stream": "_streams",
    }
    __all__ = [*_api.__all__, "AclError", "Status", *_LAZY]

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return _importlib.import_module("importlib.metadata").version(__name__)
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _importlib.import_module(f"{__name__}.{_LAZY[name]}")
        globals()[name] = module if name == _LAZY[name] else getattr(module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return list({*globals(), *_LAZY})
