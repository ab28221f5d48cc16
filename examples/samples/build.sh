# Sourced by a sample's run.sh: builds the sample in the current folder, and installs it in out/.
source "$ASCEND_HOME_PATH/bin/setenv.bash"

cmake -B build -DASCEND_CANN_PACKAGE_PATH="$ASCEND_HOME_PATH"
cmake --build build -j
cmake --install build
