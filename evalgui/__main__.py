"""The application's entry point."""

import atexit
import gc
import os
import platform
import sys

from evalgui.importing import collector_paused

UNEXPECTED_ERROR = 3  # Python's own 1 would mean that a requirement is not met


def main() -> int:
    try:
        return start()
    except Exception:
        sys.excepthook(*sys.exc_info())
        return UNEXPECTED_ERROR


def prepare_process() -> None:
    """Call this before numpy is imported."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        # numpy's AVX-512 sort is several times slower than its AVX2 one on AMD Zen 4.
        os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")
    # No work here is linear algebra of any size, and starting the threads delays the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Neither a drag nor a reading thread should wait the usual 5 ms for its turn in the interpreter.
    sys.setswitchinterval(0.0005)


def start() -> int:
    prepare_process()
    with collector_paused():
        from evalgui.cli import run

    atexit.register(gc.freeze)  # the system takes the memory back quicker than the collector would
    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
