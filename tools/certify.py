"""`make certify [BASE=commit or folder]`: vouch that our code, though changed, gives the results of earlier code.

A sample of every published run is fitted with both versions on this machine. Only if every choice, validation score,
prediction and theory result agrees exactly is data/certified.json written.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

PROJECT = Path(__file__).resolve().parents[1]
SAMPLES = PROJECT / "tools" / "samples.yaml"
COMPARED = ("status", "predictions", "scores", "choice", "trials")

Json = dict[str, Any]


def certify(base: Path, project: Path, samples: list[Json], folder: Path) -> list[str]:
    """The differences, if there are any; otherwise the project's table is written."""
    then, now = fingerprints(base), fingerprints(project)
    changed = {
        name
        for kind in ("shared", "modules")
        for name, entry in now[kind].items()
        if name in then[kind] and entry["present"] != then[kind][name]["present"]
    }
    print(f"{len(changed)} of the hashes have changed.", flush=True)
    new_methods = method_names(project) - method_names(base)
    for number, sample in enumerate(samples if changed else []):
        if sample["target"] == "theory" and not any(
            name.startswith(("theory", "smilebench", "all")) for name in changed
        ):
            continue
        if "preset" in sample and not preset_file(base, sample).is_file():
            continue  # a new preset has no earlier results to keep
        if "methods" in sample["config"]:  # a new method has no earlier results to keep
            methods = [name for name in sample["config"]["methods"] if name not in new_methods]
            sample = sample | {"config": sample["config"] | {"methods": methods}}
        print(f"Fitting {sample['name']} with both versions.", flush=True)
        with ThreadPoolExecutor() as pool:
            jobs = [
                pool.submit(results, tree, sample, folder / f"{number}-{n}") for n, tree in enumerate((base, project))
            ]
            if differences := list(compare(*(job.result() for job in jobs))):
                return [f"{sample['name']}: {line}" for line in differences]
    write_table(project / "data" / "certified.json", then, now)
    return []


def method_names(tree: Path) -> set[str]:
    return set(yaml.safe_load((tree / "data" / "methods.yaml").read_text(encoding="utf-8"))["methods"])


def preset_file(tree: Path, sample: Json) -> Path:
    return tree / "workflow" / "presets" / f"{sample['preset']}.yaml"


def fingerprints(tree: Path) -> Json:
    program = [sys.executable, str(PROJECT / "tools" / "fingerprints.py")]
    environment = os.environ | {"PYTHONPATH": str(tree / "workflow")}
    return json.loads(subprocess.run(program, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def results(tree: Path, sample: Json, output: Path) -> Json:
    """All that a run of the sample stores, apart from times and origins."""
    output.with_suffix(".json").write_text(json.dumps(sample["config"] | {"output_dir": str(output)}))
    preset = [preset_file(tree, sample)] if "preset" in sample else []
    snakemake = [sys.executable, "-m", "snakemake", sample["target"], "--cores", "1", "--snakefile", tree / "Snakefile"]
    finished = subprocess.run(
        [*snakemake, "--configfile", *preset, output.with_suffix(".json")], cwd=PROJECT, capture_output=True, text=True
    )
    if finished.returncode:
        sys.exit(f"{sample['name']} did not run with the code in {tree}:\n{finished.stderr[-3000:]}")
    if sample["target"] == "theory":
        parts = [*output.glob("theory/parts/*.json"), *output.glob("cells/diagnostics/*/diagnostics.json")]
        names = [(part.parent.name if part.stem == "diagnostics" else part.stem).rpartition("-")[0] for part in parts]
        return {name: read(part) | {"format_version": None} for name, part in zip(names, parts, strict=True)}
    provenance, found = read(output / "provenance.json"), {}
    identities = {source["name"]: source["identity"] for source in provenance["datasets"]}
    for cell in provenance["cells"]:
        for file in (output / cell["folder"]).glob("split-*.json"):
            fit = read(file)
            found[f"{cell['method']} on {cell['dataset']}, {file.stem}"] = {
                **{key: fit[key] for key in COMPARED},
                "model_size": fit["costs"]["model_size"],
                "identity": identities[cell["dataset"]],
            }
    return found


def compare(then: Json, now: Json) -> Iterator[str]:
    """A dataset that has a new identity is fitted again anyway, and so may give other results."""
    for name in sorted(then.keys() | now.keys()):
        old, new = then.get(name, {}), now.get(name, {})
        if not old or not new:
            yield f"{name} is in one version only"
        elif old.get("identity") == new.get("identity"):
            keys = [
                key
                for key in {*old, *new}
                if json.dumps(old.get(key), sort_keys=True) != json.dumps(new.get(key), sort_keys=True)
            ]
            if keys or new.get("status", "ok") != "ok":
                yield f"{name} differs in {', '.join(sorted(keys))}" if keys else f"{name} has no result to compare"


def write_table(path: Path, then: Json, now: Json) -> None:
    """Each entry leads from the present hash to what the base goes by, which may be earlier still."""
    shared = {
        name: {"present": entry["present"], "earliest": then["shared"][name]["earliest"]}
        for name, entry in now["shared"].items()
        if name in then["shared"]
    }
    earliest = {name: then["modules"][name] for name in now["modules"] if name in then["modules"]}
    files = sorted({file for entry in earliest.values() for file in entry["files"]})
    modules = {
        name: entry | {"present": now["modules"][name]["present"], "files": sorted(map(files.index, entry["files"]))}
        for name, entry in earliest.items()
    }

    def lines(entries: Json) -> str:
        return (
            "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries)) + "\n}"
        )

    text = f'{{"shared": {lines(shared)},\n"modules": {lines(modules)},\n"files": {json.dumps(files, indent=0)}}}\n'
    path.write_text(text, encoding="utf-8")


def read(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def checked_out(base: str | None, folder: Path) -> Path:
    """By default, the last commit that certified or published."""
    if base and Path(base, "Snakefile").is_file():
        return Path(base).resolve()
    git = ["git", "-C", str(PROJECT)]
    last = [*git, "log", "-1", "--format=%H", "--", "data/certified.json", "results/published"]
    commit = base or subprocess.run(last, capture_output=True, text=True).stdout.strip()
    archive = subprocess.run([*git, "archive", commit], capture_output=True)
    if archive.returncode:
        sys.exit("There is no earlier version to compare with. Name one: make certify BASE=<commit or folder>")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        earlier = checked_out(next(iter(sys.argv[1:]), None), Path(temporary, "base"))
        if refusals := certify(earlier, PROJECT, yaml.safe_load(SAMPLES.read_text(encoding="utf-8")), Path(temporary)):
            sys.exit("\n".join([*refusals, "Results have changed, so nothing is certified. Run `make publish`."]))
    print("The two versions agree, and data/certified.json says so. Commit it together with the code.")
