# The name under which most samples source set_env.sh.
. "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]:-$0}")")/../set_env.sh"
