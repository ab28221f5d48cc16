"""python -m bindgen COMPILER INCLUDE_DIR OUTPUT_DIR"""

import sys
from pathlib import Path

from . import headers, output


def main(compiler: str, include: str, directory: str) -> None:
    try:
        output.write(headers.read(compiler, Path(include)), Path(directory))
    except headers.HeaderError as error:
        sys.exit(f"error: {error}")


main(*sys.argv[1:])
