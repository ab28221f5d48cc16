"""The `ascendrt` command."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from ._api import ascendrtReset
from ._findings import FOLDER_VARIABLE, read_folder
from ._home import HOME, info

FINDINGS_STATUS = 86
_LISTED_ERRORS = 50


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["cc"]:  # every option after it is the compiler's
        driver = HOME / "bin" / "ascendrt-cc"
        _become([sys.executable, "-I", "-S", str(driver), *words[1:]], os.environ)
    options = _parser().parse_args(words)
    try:
        return int(options.action(options))
    except OSError as error:
        print(f"ascendrt: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ascendrt", description="Run, test and debug AscendCL programs on a CPU."
    )
    parser.add_argument("--version", action="version", version=f"ascendrt {info()['version']}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("home", help="print the toolkit root").set_defaults(action=_home)

    run = commands.add_parser(
        "run",
        help="run a program or build script against ascendrt",
        usage="ascendrt run [--check] [--trace FILE] [--fail RULE] -- CMD...",
        description="Run CMD in the toolkit's environment, and pass on its exit status.",
    )
    run.add_argument(
        "--check",
        action="store_true",
        help=f"turn the checker on; exit {FINDINGS_STATUS} if CMD succeeds despite an error",
    )
    run.add_argument("--trace", metavar="FILE", help="write a timeline; %%p is the process id")
    run.add_argument(
        "--fail",
        metavar="RULE",
        action="append",
        help="inject a fault, NAME:N[+][:task][=STATUS]; may be repeated",
    )
    run.add_argument("command", metavar="CMD", nargs=argparse.REMAINDER, help="what to run")
    run.set_defaults(action=_run, refuse=run.error)

    commands.add_parser("cc", help="compile and link C, C++ and Ascend C against ascendrt")
    commands.add_parser("info", help="print the version and settings").set_defaults(action=_info)
    return parser


def _home(_: argparse.Namespace) -> int:
    sys.stdout.buffer.write(os.fsencode(HOME) + b"\n")
    return 0


def _info(_: argparse.Namespace) -> int:
    facts = info()
    if facts["error"]:
        print(f"ascendrt: {facts['error']}", file=sys.stderr)
        return 2
    rows = {
        "version": facts["version"],
        "SoC": facts["soc"],
        "devices": facts["devices"],
        "memory": f"{facts['memory'] / 2**20:.0f} MiB per device",
        "instruction set": facts["isa"],
        "threads": facts["threads"],
        "checker": "on" if facts["checking"] else "off",
        "home": HOME,
    }
    for label, value in rows.items():
        print(f"{label:<16} {value}")
    return 0


def _run(options: argparse.Namespace) -> int:
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        options.refuse("no command to run")
    if options.fail:
        os.environ["ASCENDRT_FAIL"] = ",".join(options.fail)
    if ascendrtReset():  # a bad setting, which CMD would meet only after its build
        options.refuse(info()["error"])
    environment = {**os.environ, **_interpreter_first()}
    if options.trace is not None:
        trace = Path(options.trace).absolute()
        if trace.is_dir() or not trace.parent.is_dir():
            options.refuse(f"--trace {options.trace!r}: need a file in a folder that exists")
        if trace.is_file():  # the library never overwrites a trace
            trace.unlink()
        environment["ASCENDRT_TRACE"] = str(trace)

    # set_env.sh alone says what the environment is.
    script = 'source "$1" && shift && exec -- "$@"'
    command = ["bash", "-c", script, "ascendrt run", str(HOME / "set_env.sh"), *command]
    if not options.check:
        _become(command, environment)
    return _run_checked(command, environment)


def _interpreter_first() -> dict[str, str]:
    """The variables that make `python3` this interpreter, and hide no other program."""
    ours = Path(sys.executable)
    path = os.get_exec_path()
    found = shutil.which("python3")
    if not (found and Path(found).parent == ours.parent and ours.samefile(found)):
        path.insert(0, str(HOME / "libexec"))
    if str(ours.parent) not in path:  # for a cmake or ninja that was installed beside it
        path.append(str(ours.parent))
    return {"PATH": os.pathsep.join(path), "_ASCENDRT_PYTHON": str(ours)}


def _become(command: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvpe(command[0], list(command), environment)


def _run_checked(command: Sequence[str], environment: dict[str, str]) -> int:
    if environment.get("ASCENDRT_CHECK", "") in ("", "0"):
        environment["ASCENDRT_CHECK"] = "1"
    with tempfile.TemporaryDirectory(prefix="ascendrt-", ignore_cleanup_errors=True) as folder:
        status = _wait_for(command, {**environment, FOLDER_VARIABLE: folder})
        errors = [finding for finding in read_folder(Path(folder)) if finding.isError]
    if errors:
        plural = "s" if len(errors) > 1 else ""
        print(f"ascendrt: the checker found {len(errors)} error{plural}", file=sys.stderr)
    for finding in errors[:_LISTED_ERRORS]:
        site = finding.site
        place = f"{site.file}:{site.line}" if site.line else site.file
        print(f"  {finding.kind}: {site.call or 'host code'} at {place or '?'}", file=sys.stderr)
    if len(errors) > _LISTED_ERRORS:
        print(f"  and {len(errors) - _LISTED_ERRORS} more", file=sys.stderr)
    return status or (FINDINGS_STATUS if errors else 0)


def _wait_for(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Run the command and give its status as a shell would."""
    child = subprocess.Popen(command, env=environment, close_fds=False)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: child.send_signal(received))
    for number in (signal.SIGINT, signal.SIGQUIT):  # the terminal sends these to the child too
        signal.signal(number, signal.SIG_IGN)
    status = child.wait()
    return status if status >= 0 else 128 - status
