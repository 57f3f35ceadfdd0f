"""Every class, and every function that another file imports by name, says what it is."""

import ast

from smilebench._files import PACKAGE


def test_no_class_and_no_imported_function_lacks_a_docstring():
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in PACKAGE.rglob("*.py")
    }
    imports = [node for tree in modules.values() for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    imported = {f"{node.module}.{alias.name}" for node in imports for alias in node.names}
    definitions = {
        f"{module}.{node.name}": node
        for module, tree in modules.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
    }
    due = [name for name, node in definitions.items() if isinstance(node, ast.ClassDef) or name in imported]
    assert "smilebench.pipeline.plan.make_plan" in due
    assert [name for name in due if not ast.get_docstring(definitions[name])] == []
