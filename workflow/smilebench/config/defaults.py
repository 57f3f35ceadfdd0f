"""The two protocols, as the values that they give to the keys which a config leaves at null."""

import functools

from smilebench._files import PROJECT, read_yaml
from smilebench.config.layers import Layer
from smilebench.config.protocol import Protocol
from smilebench.config.standard import standard
from smilebench.metrics import ALWAYS_SCORED, RETRIEVAL

PROTOCOLS = ("paper", "standard")

_PAPERS_CONTROLS = ["majority", "nearest_centroid", "knn1", "knn5", "logistic", "svm"]


def default_protocol(datasets: list[str], definitions: dict[str, Layer]) -> str:
    """What `protocol: null` means in the workflow: paper if all datasets are the paper's, and else standard."""
    originals = {definitions[name].get("extends") if name in definitions else name for name in datasets}
    return "paper" if originals <= _papers_datasets() else "standard"


@functools.cache
def _papers_datasets() -> set[str]:
    return {name for name, entry in read_yaml(PROJECT / "data" / "datasets.yaml").items() if entry.get("published")}


def defaults_of(name: str, run: Protocol) -> Layer:
    """The values of the protocol of this name, for a run with the `distance` and `splitting` of `run`."""
    if name == "paper":
        papers = vars(Protocol()) | {"metrics": list(ALWAYS_SCORED), "controls": _PAPERS_CONTROLS}
        values = {key: papers[key] for key in standard().settings}
    else:
        values = standard().settings | (standard().under_cosine if run.distance == "cosine" else {})
        values["preprocessing"] = tuple(values["preprocessing"])
    return values if run.predicts else values | {"metrics": list(reversed(RETRIEVAL))}
