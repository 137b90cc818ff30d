"""Patches a module as soon as the application has imported it."""

from __future__ import annotations

import sys

from _npuscope_wrap import hide_frame, quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Patches = dict[str, Callable[[Any], None]]


class Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, spec: Any, patches: Patches) -> None:
        self._spec, self._loader, self._patches = spec, spec.loader, patches

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: Any) -> None:
        name = self._spec.name
        self._spec.loader = module.__loader__ = self._loader
        # Taken out first, since OpenCV's package imports its native part under the same name.
        patch = self._patches.pop(name, None)
        try:
            self._loader.exec_module(module)
        except BaseException as error:
            if patch:
                self._patches[name] = patch
            hide_frame(error)
            raise
        if patch:
            quietly(patch, sys.modules.get(name, module))


# `warnings` skips frames of files named like this, so a module's warning still points at the line that imports it.
Loader.exec_module.__code__ = Loader.exec_module.__code__.replace(co_filename="<npuscope importlib._bootstrap>")


class Finder:
    def __init__(self, patches: Patches) -> None:
        self.patches = patches
        self.sought: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        # Another tool's finder may ask all the others too, and so come back here.
        if name not in self.patches or name in self.sought:
            return None
        self.sought.add(name)
        try:
            specs = (each.find_spec(name, path, target) for each in sys.meta_path if hasattr(each, "find_spec"))
            spec: Any = next(filter(None, specs), None)
        finally:
            self.sought.discard(name)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = Loader(spec, self.patches)
        return spec


def patch_on_import(patches: Patches) -> None:
    for name in patches.keys() & sys.modules.keys():
        quietly(patches.pop(name), sys.modules[name])
    sys.meta_path.insert(0, Finder(patches))
