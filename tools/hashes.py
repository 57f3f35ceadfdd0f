"""`make hashes` writes data/released.json, which tells a released file of the package from someone's own edit."""

import json

from smilebench.store.fingerprint.code_text import FileHash
from smilebench.store.versions import RELEASED, name_in_package, package_files


def hashes_text() -> str:
    """A line for each file, so that two branches seldom collide."""
    hashes = {name_in_package(path): FileHash.of(path) for path in package_files()}
    lines = [f" {json.dumps(name)}: {json.dumps([each.whole, each.code])}" for name, each in sorted(hashes.items())]
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    RELEASED.write_text(hashes_text(), encoding="utf-8", newline="")
