# Source this from bash or zsh to build and run AscendCL programs against ascendrt.
# It may be sourced any number of times, from anywhere, and under `set -euo pipefail`.

# Puts directory $2 first in the search path named $1, and only there.
_ascendrt_prepend() {
    local rest
    eval "rest=\":\${$1-}:\""
    while [[ $rest == *":$2:"* ]]; do
        rest=${rest%%":$2:"*}:${rest#*":$2:"}
    done
    rest=${rest#:}
    rest=${rest%:}
    export "$1=$2${rest:+:$rest}"
}

ASCEND_HOME_PATH=$(readlink -f -- "${BASH_SOURCE[0]:-$0}")
export ASCEND_HOME_PATH="${ASCEND_HOME_PATH%/*}"
export ASCEND_INSTALL_PATH="$ASCEND_HOME_PATH"
export ASCEND_TOOLKIT_HOME="$ASCEND_HOME_PATH"
export ASCEND_AICPU_PATH="$ASCEND_HOME_PATH"
export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp"
export TOOLCHAIN_HOME="$ASCEND_HOME_PATH/toolkit"
export ASCENDC_CMAKE_DIR="$ASCEND_HOME_PATH/tikcpp/ascendc_kernel_cmake"
# Kernels are built for the chip that the runtime will report.
export SOC_VERSION="${ASCENDRT_SOC:-${SOC_VERSION:-Ascend910B1}}"

_ascendrt_prepend PATH "$ASCEND_HOME_PATH/bin"
_ascendrt_prepend LD_LIBRARY_PATH "$ASCEND_HOME_PATH/lib64"
_ascendrt_prepend PYTHONPATH "$ASCEND_HOME_PATH/python/site-packages"
_ascendrt_prepend PKG_CONFIG_PATH "$ASCEND_HOME_PATH/lib64/pkgconfig"
_ascendrt_prepend CMAKE_PREFIX_PATH "$ASCEND_HOME_PATH"
_ascendrt_prepend CMAKE_PREFIX_PATH "$ASCEND_HOME_PATH/lib64/cmake"
unset -f _ascendrt_prepend
