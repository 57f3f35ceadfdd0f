"""The columns that learn no metric, against which a gain is measured."""

from smilebench.config.methods import Method
from smilebench.reporting.results import Results

_IDENTITIES = ("sklearn.preprocessing.FunctionTransformer", "smilebench.learners._unlearned.Unlearned")


def plain_columns(results: Results) -> list[Method]:
    """Those that leave the rows as they get them."""
    return [
        method
        for method in results.provenance.methods
        if method.settings.estimator in _IDENTITIES and not (method.settings.params or method.settings.grid)
    ]


def plain_control(results: Results) -> Method | None:
    """What a user would run without any of the methods: the rows as they came, or else plain k-NN, at best tuned."""

    def likeness(method: Method) -> tuple[bool, bool, int]:
        return method.settings.preprocessing == [], method.role == "control", len(method.neighbors)

    return max(plain_columns(results), key=likeness, default=None)
