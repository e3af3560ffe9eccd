"""Running a module or a file as a script, without importing it."""

import os
import sys
from importlib.util import decode_source, find_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["run_module", "run_path"]


def _namespace(given: Any, name: str, file: Any, spec: Any) -> dict[str, Any]:
    package = spec.parent if spec else name.rpartition(".")[0]
    own = dict(__name__=name, __file__=file, __cached__=None, __doc__=None, __package__=package, __spec__=spec)
    return {**(given or {}), **own, "__loader__": spec and spec.loader}


def _run_as_module(code: Any, namespace: dict[str, Any]) -> dict[str, Any]:
    name, program = namespace["__name__"], sys.argv[0]
    module, previous = type(sys)(name), sys.modules.get(name)
    vars(module).update(namespace)
    sys.modules[name], sys.argv[0] = module, namespace["__file__"]
    try:
        exec(code, vars(module))
    finally:
        sys.argv[0] = program
        sys.modules.pop(name, None)
        if previous is not None:
            sys.modules[name] = previous
    return vars(module).copy()


def run_module(mod_name: str, init_globals: Any = None, run_name: Any = None, alter_sys: bool = False) -> Any:
    """Run a module, or a package's __main__, and return its globals."""
    spec: Any = find_spec(mod_name)
    if spec is not None and spec.submodule_search_locations is not None:
        mod_name += ".__main__"
        spec = find_spec(mod_name)
    if spec is None:
        raise ImportError(f"No module named {mod_name}")
    code = spec.loader.get_code(mod_name)
    if code is None:
        raise ImportError(f"No code object available for {mod_name}")
    namespace = _namespace(init_globals, run_name or mod_name, spec.origin, spec)
    if alter_sys:
        return _run_as_module(code, namespace)
    exec(code, namespace)
    return namespace


def run_path(path_name: Any, init_globals: Any = None, run_name: Any = None) -> dict[str, Any]:
    """Run a file, or a directory's __main__.py, and return its globals."""
    path = os.fspath(path_name)
    folders = [path] if os.path.isdir(path) else []
    file = os.path.join(path, "__main__.py") if folders else path
    with open(file, "rb") as source:
        code = compile(decode_source(source.read()), file, "exec")
    sys.path[:0] = folders
    try:
        return _run_as_module(code, _namespace(init_globals, run_name or "<run_path>", file, None))
    finally:
        if folders and path in sys.path:
            sys.path.remove(path)
