import ast
import doctest
import re

import pytest

from smilebench import learners


@pytest.mark.parametrize("name", learners.__all__)
def test_the_example_gives_its_output(name):
    (example,) = doctest.DocTestFinder(recurse=False).find(getattr(learners, name), globs={})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 0
    assert failed == 0


@pytest.mark.parametrize("name", learners.__all__)
def test_every_parameter_is_described_with_its_default(name):
    kind = getattr(learners, name)
    described = re.findall(r"^ *(\w+) : .*, default=(.*)$", kind.__doc__, re.MULTILINE)
    assert {parameter: ast.literal_eval(default) for parameter, default in described} == kind().get_params()
