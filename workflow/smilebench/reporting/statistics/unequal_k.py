"""The leads that no test judges, since the k of the vote may be all that is behind them.

The paper's protocol fixes each method's k. Against those columns, even the identity map wins if its own k is tuned.
"""

from smilebench.config.methods import Method, catalogue
from smilebench.config.values import estimators_in
from smilebench.reporting.results import Results

OTHER_K = "other k"  # the verdict on such a lead
_KNN_CLASSIFIER = "KNeighborsClassifier"


def unjudged_leads(results: Results) -> list[tuple[str, str]]:
    """Under the paper's protocol: each k-NN method of the user's, paired with each column that has another k."""
    if results.provenance.protocol_name != "paper":
        return []
    voters = {method.name: ks for method in results.provenance.methods if (ks := _values_of_k(method))}
    users = [name for name in voters if _is_users(results.method_info[name])]
    return [(own, other) for own in users for other in voters if voters[own] != voters[other]]


def unequal_k_remarks(results: Results) -> list[str]:
    """For each such method, what is not judged and how to have it judged."""
    others: dict[str, list[str]] = {}
    for own, other in unjudged_leads(results):
        others.setdefault(own, []).append(other)
    return [
        f"{results.method_label[own]} votes with another k than {results.name_methods(names)}. That alone can put it "
        "ahead, so no lead over such a column is tested. The setting protocol: standard compares on equal terms."
        for own, names in others.items()
    ]


def _values_of_k(method: Method) -> list[object]:
    """Those of the benchmark's vote, or of scikit-learn's classifier; none for a method that does not vote."""
    settings = method.settings
    if method.neighbors or not settings.predicts:
        return list(method.neighbors)
    classes = [str(settings.estimator), *estimators_in([settings.params, settings.grid])]
    if not any(path.endswith(_KNN_CLASSIFIER) for path in classes):
        return []
    tried = [settings.params | candidate for candidate in settings.candidates(is_wide=False)]
    ks = {value for params in tried for name, value in params.items() if name.endswith("n_neighbors")}
    return sorted(ks) or ["its own"]


def _is_users(method: Method) -> bool:
    """Whether it is other than a built-in method with its built-in k."""
    entry = catalogue()["methods"].get(method.name)
    if entry is None or entry["estimator"] != method.settings.estimator:
        return True
    return entry.get("neighbors") != "tuned" and [entry.get("neighbors")] != method.neighbors
