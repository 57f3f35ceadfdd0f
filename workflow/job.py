"""Run one job. As a script, this finds the package beside it in a checkout, and else the installed one."""

import gc
import os
import sys

if __name__ == "__main__":
    from smilebench.pipeline.job import main

    gc.set_threshold(100_000)  # the libraries make many lasting objects as they load
    status = main(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # and take a while to unload
