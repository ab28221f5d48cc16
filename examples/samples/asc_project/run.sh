#!/bin/bash
set -euo pipefail
source "$ASCEND_HOME_PATH/set_env.sh"

cmake -B build
cmake --build build -j
./build/demo
