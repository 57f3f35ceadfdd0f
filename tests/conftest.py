import gc
import os
import shutil
import socket
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import warm
from workflows import Workspace

_CHEAP = {"methods": ["majority", "nearest_centroid"], "focus": "majority"}

gc.set_threshold(100_000)  # as in the command: the libraries and the tests make many lasting objects

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """Test processes run side by side, and the matrices are small."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def deprecations_fail_in_subprocesses(pytestconfig):
    """pytest's filters end at its own process, and this variable takes no patterns, so it names every module."""
    source = pytestconfig.rootpath / "workflow"
    modules = [".".join(file.relative_to(source).with_suffix("").parts) for file in source.glob("smilebench/**/*.py")]
    filters = [
        f"error::{category}:{module.removesuffix('.__init__')}"
        for category in ("DeprecationWarning", "FutureWarning")
        for module in modules
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONWARNINGS", ",".join(filters))
        yield


class _WithWarmPython:
    def __getattr__(self, name):
        return warm.python() if name == "executable" and hasattr(os, "fork") else getattr(sys, name)


@pytest.fixture(autouse=True, scope="session")
def new_processes_start_warm():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("smilebench.pipeline.processes.sys", _WithWarmPython())
        yield


@pytest.fixture(autouse=True)
def nothing_is_downloaded_from_the_publishers(monkeypatch):
    """A test that lacks a dataset by mistake must fail here, and not go on to the catalogue's addresses."""
    real = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost", "::1", None):
            pytest.fail(f"The test tried to reach {host}.")
        return real(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


def outside_folder(variable):
    """Skip if the variable is unset. If it is set, missing files fail the test."""
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set; these files are other people's data and are not in the repository")
    return Path(os.environ[variable]).resolve()


@pytest.fixture(scope="session")
def mirror():
    return outside_folder("SMILEBENCH_MIRROR")


@pytest.fixture(scope="session")
def reference_folder():
    return outside_folder("SMILEBENCH_REFERENCE")


@pytest.fixture(scope="session")
def reference(reference_folder):
    """Load the outputs of the original authors' programs by name."""
    return lambda name: dict(np.load(reference_folder / f"{name}.npz"))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def inside(workspace, monkeypatch):
    """The workspace as this process's working folder, with its modules importable and forgotten afterwards."""
    monkeypatch.chdir(workspace.folder)
    monkeypatch.syspath_prepend(workspace.folder)
    yield workspace
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(workspace.folder)):
            del sys.modules[name]


@pytest.fixture(scope="session")
def _first_run(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("finished"))
    workspace.config |= _CHEAP
    workspace.save_config()
    workspace.printed = workspace.smilebench("run", "--cores", "1")
    return workspace


@pytest.fixture
def finished(_first_run, workspace):
    """The workspace after `smilebench run` with two cheap methods. It is a copy, so that the tests share one run."""
    shutil.copytree(_first_run.folder, workspace.folder, dirs_exist_ok=True)
    workspace.config |= _CHEAP
    workspace.printed = _first_run.printed
    return workspace
