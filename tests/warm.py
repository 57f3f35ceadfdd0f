"""Run `python -m ...` or `python -c ...` in a fork of a process that has imported the large libraries.

Importing them would otherwise be most of a workflow test. The jobs that the command starts are new processes as ever.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

_LIBRARIES = ["snakemake.cli", "snakemake.workflow", "sklearn.model_selection", "matplotlib.figure", "pydantic.main"]


def run(command, folder, environment, timeout):
    """The exit status, and the output and error output in the order of printing."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        process = context.Process(target=_become, args=(command, folder, environment, output.name))
        process.start()
        process.join(timeout)
        process.kill()
        return process.exitcode, output.read()


def _become(command, folder, environment, output):
    descriptor = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(descriptor, stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    _, kind, program, *arguments = sys.orig_argv = command
    project = Path(__file__).parents[1]
    libraries = [
        path for path in sys.path if path and Path(path) not in (project, project / "tests", project / "tools")
    ]
    sys.path[:] = [*filter(None, environment.get("PYTHONPATH", "").split(os.pathsep)), *libraries]
    sys.argv = [kind, *arguments]
    if kind == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program)
