import shutil

import pytest

from workflows import Workspace

_CHEAP = {"methods": ["majority", "nearest_centroid"], "focus": "majority"}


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
