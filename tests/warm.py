"""A stand-in for the Python interpreter that starts at once, since importing libraries is most of a workflow test.

It has a server, which has imported the large libraries and none of ours, run the program in a fork. The tests of
signals, terminals, disks and wheels use the real interpreter.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import runpy
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

_LIBRARIES = [
    "snakemake.cli",
    "snakemake.workflow",
    "sklearn.model_selection",
    "sklearn.neighbors",
    "numba",
    "pydantic.main",
]
_STAND_IN = """#!{python} -IS
import json, os, socket, sys

if not any(word.endswith(("job.py", "snakemake", "sys.exit(main())")) for word in sys.argv[1:3]):
    os.execv({python!r}, [{python!r}, *sys.argv[1:]])
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(json.dumps([sys.argv, os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(int(server.recv(10)))
"""


@functools.cache
def python():
    """The stand-in's path. Its server ends with this process."""
    folder = Path(tempfile.mkdtemp())
    (folder / "python").write_text(_STAND_IN.format(python=sys.executable, address=str(folder / "socket")))
    (folder / "python").chmod(0o700)
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__, folder / "socket"], env=environment, **pipes)
    server.stdout.readline()
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.communicate)
    return str(folder / "python")


def _serve(address):
    for name in _LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        print(flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            with listener.accept()[0] as client:
                if os.fork() == 0:
                    _answer(client)
    with suppress(ChildProcessError):  # so that their processor time counts as the tests'
        while True:
            os.wait()


def _answer(client):
    streams = socket.recv_fds(client, 1, 3)[1]
    request = json.loads(client.makefile().readline())
    if (child := os.fork()) == 0:
        client.close()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        status = _run(*request)
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    with suppress(OSError):
        client.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os._exit(0)


def _run(command, folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.executable, first, *rest = sys.orig_argv = command
    own_folder = {"-m": folder, "-c": ""}.get(first, str(Path(first).parent))
    sys.path[:0] = [own_folder, *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    sys.argv = [first, *rest[first in ("-m", "-c") :]]
    try:
        if first == "-m":
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
        elif first == "-c":
            exec(rest[0], {})
        else:
            runpy.run_path(first, run_name="__main__")
    except SystemExit as stopped:
        return stopped.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    _serve(sys.argv[1])
