"""`python -m ascendrt`."""

import sys

from ._cli import main

sys.exit(main())
