#!/bin/bash
set -euo pipefail
source ../build.sh
./out/bin/main
