"""Prints one line if this Python or this machine cannot run CareRelay, and nothing if it can.

`make` runs it before anything is installed, so it uses only the standard library, and the syntax of Python 3.6.
"""

import ctypes
import platform
import sys
import sysconfig
from importlib.util import find_spec

# gensim has no wheel for a later Python, and PyTorch none for an earlier system.
PYTHONS = ((3, 11), (3, 12), (3, 13))
OLDEST_GLIBC = (2, 28)
OLDEST_MACOS = (14,)
# For UPDATE ... FROM.
OLDEST_SQLITE = (3, 33)
# Where LightGBM's wheel looks.
MACOS_OPENMP = ("/opt/homebrew/opt/libomp/lib/libomp.dylib", "/opt/local/lib/libomp/libomp.dylib", "libomp.dylib")


def python_problem() -> str:
    name = platform.python_implementation()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        name = "free-threaded " + name
    if name == "CPython" and _numbers(platform.python_version())[:2] in PYTHONS:
        return ""
    first = "Delete .venv, then name" if sys.prefix != sys.base_prefix else "Name"
    return (
        f"CareRelay needs Python 3.11, 3.12 or 3.13, and this is {name} {platform.python_version()}. "
        f"{first} another, as in `make demo PYTHON=python3.13`"
    )


def platform_problem() -> str:
    system, machine = platform.system(), platform.machine()
    if system == "Linux" and machine in ("x86_64", "aarch64"):
        library, version = platform.libc_ver()
        if library == "glibc" and _numbers(version) >= OLDEST_GLIBC:
            return ""
        found = f"glibc {version}" if library == "glibc" else "another C library"
        return f"CareRelay needs glibc 2.28 or later, and this Linux has {found}. Use the Docker images"
    if system == "Darwin":
        version = platform.mac_ver()[0]
        if machine == "arm64" and _numbers(version) >= OLDEST_MACOS:
            return ""
        return (
            f"CareRelay needs macOS 14 or later on Apple silicon, and this Python sees macOS {version} on {machine}. "
            "Use the Docker images"
        )
    return f"CareRelay needs Linux on x86-64 or ARM64, or macOS, and this is {system} on {machine}. On Windows, use WSL"


def openmp_problem() -> str:
    if platform.system() == "Darwin":
        names, advice = list(MACOS_OPENMP), "libomp is missing. Install it with `brew install libomp`"
    else:
        names = ["libgomp.so.1"]
        advice = "libgomp is missing. Install it with `apt-get install libgomp1` or `dnf install libgomp`"
    return "" if any(map(_loads, names)) else "The system library " + advice


def sqlite_problem() -> str:
    try:
        # By name, since SQL belongs to `storage`, which cannot be imported yet.
        version = __import__("sqlite3").sqlite_version
    except ImportError:
        version = "none"
    if _numbers(version) >= OLDEST_SQLITE:
        return ""
    return f"CareRelay needs SQLite 3.33 or later, and this Python has {version}. Use another Python, or Docker"


def venv_problem() -> str:
    if sys.prefix != sys.base_prefix or find_spec("ensurepip"):
        return ""
    return "This Python cannot make a virtual environment. Install that part with `apt-get install python3-venv`"


def first_problem() -> str:
    checks = (platform_problem, python_problem, sqlite_problem, venv_problem, openmp_problem)
    return next(filter(None, (check() for check in checks)), "")


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.stdout.write(first_problem())
