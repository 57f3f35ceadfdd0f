"""Compiling and caching kernels, and the parts of Numba that `kernels/compile.py` relies on."""

import errno
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from filelock import FileLock

from smilebench.learners.kernels import compile as _compile
from smilebench.learners.kernels.compile import subroutine
from smilebench.learners.kernels.simd import entry, lane

ROOT = Path(_compile.__file__).parents[3]
DOUBLE = """
from smilebench.learners.kernels.compile import kernel

@kernel
def double(x: float) -> float:
    return 2 * x
"""


@pytest.fixture
def double(tmp_path, monkeypatch):
    """A kernel that has never been compiled."""
    monkeypatch.setattr(_compile.kernel, "_imported", [])
    (tmp_path / "double.py").write_text(DOUBLE)
    return runpy.run_path(str(tmp_path / "double.py"), run_name=__name__)["double"]


def start(program, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, env=environment, **options
    )


def test_a_kernel_compiles_where_nothing_can_be_locked(double, monkeypatch):
    refusals = []

    def refuse(lock, *arguments, **options):
        refusals.append(lock)
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(FileLock, "acquire", refuse)
    assert double(1.5) == 3
    assert len(refusals) == 1


def zero_the_middle(data):
    third = len(data) // 3
    return data[:third] + bytes(third) + data[2 * third :]


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-20], zero_the_middle])
def test_a_damaged_cache_file_is_compiled_again_and_then_loaded(double, suffix, damage):
    def compilations_of_a_new_process():
        fresh = _compile.kernel(double.__wrapped__)
        assert fresh(1.5) == 3
        return len(fresh._compiled.stats.cache_misses)

    (file,) = Path(double._compiled.stats.cache_path).glob(f"*{suffix}")
    assert compilations_of_a_new_process() == 0
    file.write_bytes(damage(file.read_bytes()))
    assert [compilations_of_a_new_process(), compilations_of_a_new_process()] == [1, 0]


def test_of_jobs_that_start_together_one_compiles_and_the_other_loads(tmp_path):
    (tmp_path / "double.py").write_text(DOUBLE)
    program = """
import numba
from double import double
from smilebench.learners.kernels.compile import compile_imported
numba.njit(lambda x: x)(1)
print("ready", flush=True)
input()
compile_imported()
print(len(double._compiled.stats.cache_misses))
"""
    with (
        start(program, cwd=tmp_path, stdin=subprocess.PIPE) as a,
        start(program, cwd=tmp_path, stdin=subprocess.PIPE) as b,
    ):
        assert [job.stdout.readline() for job in (a, b)] == ["ready\n"] * 2
        for job in (a, b):
            print(file=job.stdin, flush=True)
        assert sorted(int(job.stdout.read()) for job in (a, b)) == [0, 1]


def test_a_subroutine_is_compiled_without_numbas_runtime():
    @subroutine
    def allocate():
        return np.empty(3)

    with pytest.raises(Exception, match=r"NRT|return.*array|array.*return"):
        numba.njit(lambda: allocate())()


def test_a_kernel_has_no_entry_point_for_c(double):
    double(1.0)
    plain = numba.njit("float64(float64)")(lambda x: 2 * x)
    assert "cfunc." in plain.inspect_llvm(plain.signatures[0])
    assert "cfunc." not in double._compiled.inspect_llvm(plain.signatures[0])


def test_addresses_follow_an_arrays_strides():
    read = numba.njit(lambda matrix: lane(entry(matrix, 1, 2), 0))
    matrix = np.arange(40.0).reshape(5, 8)[::2, 1::2]
    assert read(matrix) == matrix[1, 2]


def test_the_compiler_can_be_loaded_ahead_of_compiling():
    function = numba.njit(lambda x: x + 1)
    _compile.load_compiler(function)
    assert not function.signatures


@pytest.mark.parametrize(("features", "expected"), [("+avx2,+avx512f", True), ("+avx2,-avx512f", False)])
def test_wide_vectors_follow_the_processor_that_numba_is_told_of(monkeypatch, features, expected):
    monkeypatch.setenv("NUMBA_CPU_FEATURES", features)
    program = "from smilebench.learners.kernels.simd import LANES, WIDE; print(WIDE > LANES)"
    assert start(program).communicate()[0] == f"{expected}\n"
