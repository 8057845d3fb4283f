"""Runs a command, and prints its elapsed seconds, CPU seconds and peak memory in bytes.

It is a program of its own because a child's peak starts from the memory of its parent.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=False)
    elapsed = time.perf_counter() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1 if sys.platform == "darwin" else 1024
    print(elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit)
    sys.exit(done.returncode)
