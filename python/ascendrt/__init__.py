"""Run, test and debug AscendCL programs on an ordinary CPU.

The C functions and constants are here under their own names: outputs first, status last.
"""

from ._api import *  # noqa: F403
from ._status import Status as Status
