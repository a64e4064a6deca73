"""Runs a command, and prints its wall time and the peak memory of it and all its descendants together.

python scripts/measure_command.py factwright run ...
"""

import contextlib
import sys
import time

import psutil

if __name__ == "__main__":
    started, peak, command = time.monotonic(), 0, psutil.Popen(sys.argv[1:])
    while command.poll() is None:
        total = 0
        with contextlib.suppress(psutil.Error):
            for process in (command, *command.children(recursive=True)):
                total += process.memory_full_info().pss
        peak = max(peak, total)
        time.sleep(3)
    print(f"exit {command.returncode}, {time.monotonic() - started:.0f} s, peak {peak / 1e9:.2f} GB (PSS)")
