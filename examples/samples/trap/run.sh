#!/bin/bash
set -euo pipefail
source "$ASCEND_HOME_PATH/bin/setenv.bash"

cmake -B build -DASCEND_CANN_PACKAGE_PATH="$ASCEND_HOME_PATH"
cmake --build build -j
cmake --install build
./out/bin/main
