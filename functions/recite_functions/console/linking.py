"""Joins the console's ES modules into one script, so that neither running nor deploying it needs a build step.

Each module becomes a function that returns its exports, placed after those that it imports. That behaves as modules
do only for the forms below and without cycles, so anything else is refused.
"""

import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*|^.*\bimport\.meta\b.*", re.MULTILINE)


class _Module:
    def __init__(self, root: Path, path: Path) -> None:
        self._root, self._path, self._source = root, path, path.read_text(encoding="utf-8")
        self.exports = [name for _, name in _EXPORT.findall(self._source)]
        self.imports: dict[Path, list[str]] = {}
        for names, target in _IMPORT.findall(self._source):
            self.imports.setdefault(self._resolve(target), []).extend(re.findall(r"\w+", names))

    def linked(self, modules: dict[Path, "_Module"]) -> str:
        for target, names in self.imports.items():
            if missing := set(names) - set(modules[target].exports):
                raise ValueError(f"{self._path} imports {sorted(missing)}, which {target} does not export.")
        body = _IMPORT.sub(lambda found: f"const {found[1]} = {self._slot(self._resolve(found[2]))};", self._source)
        body = _EXPORT.sub(r"\1", body)
        if other := _OTHER_FORM.search(body):
            raise ValueError(f"{self._path} has a form that cannot be linked: {other[0]}")
        return f"{self._slot(self._path)} = (() => {{\n{body}\nreturn {{ {', '.join(self.exports)} }};\n}})();\n"

    def _resolve(self, target: str) -> Path:
        return (self._path.parent / target).resolve()

    def _slot(self, path: Path) -> str:
        return f'$modules["{path.relative_to(self._root).as_posix()}"]'


def link(entry: Path) -> str:
    """`entry` with all that it imports, which lies in or below its folder."""
    entry = entry.resolve()
    modules: dict[Path, _Module] = {}
    waiting = [entry]
    while waiting:
        if (path := waiting.pop()) not in modules:
            modules[path] = _Module(entry.parent, path)
            waiting += modules[path].imports
    order = TopologicalSorter({path: module.imports for path, module in modules.items()}).static_order()
    return "\n".join(["const $modules = {};", *(modules[path].linked(modules) for path in order)])
