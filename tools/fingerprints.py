"""For certify.py: print the hashes of whichever smilebench is on the path, each beside the earliest that it goes by."""

import json
import pkgutil
from importlib.util import find_spec
from typing import Any

import yaml

import smilebench.learners
from smilebench._files import digest

PATHS = {"program": {"rule": "any"}} | {
    f"{tuning}, {voting}": {"neighbors": ks, "grid": {"any": values}, "tuning_metric": metric}
    for voting, ks in (("k-NN", [1]), ("classifier", []))
    for tuning, values, metric in (
        ("untuned", [1], "accuracy"),
        ("tuned", [1, 2], "accuracy"),
        ("tuned by a metric", [1, 2], "macro_f1"),
    )
}


def entry_modules(catalogue: dict[str, Any]) -> list[str]:
    """Those through which a method, ours or a user's, reaches our code."""
    paths = [entry["estimator"] for entry in catalogue["methods"].values()]
    paths += [f"smilebench.learners.{name}" for name in smilebench.learners.__all__]
    modules = {"smilebench", "smilebench.learners", "smilebench.theory", "smilebench.learners._metric_learn"}
    for module, _, name in (path.rpartition(".") for path in paths if path.startswith("smilebench.")):
        modules.add(f"{module}._{name.lower()}" if module == "smilebench.learners" else module)
    return sorted(modules)


def present() -> dict[str, Any]:
    from smilebench.config.methods import catalogue
    from smilebench.config.settings import Settings
    from smilebench.pipeline.theory import experiment_code
    from smilebench.store.fingerprint import code
    from smilebench.theory import experiments

    files = {name: code.shared_files(Settings(**settings)) for name, settings in PATHS.items()}
    files |= {"all": code.shared_files(), "splits": code.reached(("datasets.splits",))}
    hashes = {name: digest(code.named_hashes(paths)) for name, paths in files.items()}
    for each in pkgutil.iter_modules(experiments.__path__):
        hashes[f"theory: {each.name}"] = experiment_code(each.name)
    shared = {name: {"present": value, "earliest": code.earliest_hash(name, value)} for name, value in hashes.items()}
    modules = {}
    for name in entry_modules(catalogue()):
        earliest, libraries = code.earliest_module(name)
        own = digest(code.named_hashes(code.own_imports(name).files.values()))
        modules[name] = {"present": own, "files": earliest, "libraries": libraries}
    return {"shared": shared, "modules": modules}


def of_version_0_2() -> dict[str, Any]:
    """It had no table, and is where ours begins."""
    from smilebench._paths import PACKAGE, PROJECT
    from smilebench.config._methods import Settings
    from smilebench.pipeline._theory import _theory_code
    from smilebench.store._code import SPLITTING, evaluation_code, package_hash
    from smilebench.store._code_text import code_hash
    from smilebench.store._imports import follow_imports

    hashes = {name: evaluation_code(Settings(**settings)) for name, settings in PATHS.items()}
    hashes |= {"all": evaluation_code(), "splits": package_hash(*SPLITTING)}
    hashes["theory: method_diagnostics"] = _theory_code("_method_diagnostics")
    for each in pkgutil.iter_modules([str(PACKAGE / "theory" / "_experiments")]):
        hashes[f"theory: {each.name}"] = _theory_code(f"_experiments.{each.name}")
    modules = {}
    for name in entry_modules(yaml.safe_load((PROJECT / "data" / "methods.yaml").read_text(encoding="utf-8"))):
        imports = follow_imports([name])
        paths = set(imports.files.values()) - {PACKAGE / "__init__.py", PACKAGE / "learners" / "__init__.py"}
        files = [f"{path.relative_to(PACKAGE).as_posix()} {code_hash(path)}" for path in paths]
        modules[name] = {"present": "", "files": files, "libraries": sorted(imports.libraries)}
    return {"shared": {name: {"present": "", "earliest": value} for name, value in hashes.items()}, "modules": modules}


if __name__ == "__main__":
    print(json.dumps(present() if find_spec("smilebench.metrics") else of_version_0_2()))
