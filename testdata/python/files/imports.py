def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import importlib
import importlib.util
import os
import sys
from pathlib import Path

sys.path.insert(0, os.getcwd())
for name, source in {
    "helper.py": '"""Doc."""\nprint("running", __name__)\nvalue = 1\nclass C: pass\n',
    "pkg/__init__.py": "from .core import f\nfrom . import other\n__all__ = ['f', 'lazy']\n",
    "pkg/core.py": "def f(): return __package__\n",
    "pkg/other.py": "from pkg import core\nfrom .deep.leaf import g\n",
    "pkg/lazy.py": "",
    "pkg/deep/leaf.py": "from ..core import f as g\n",
    "pkg/beyond.py": "from .. import x\n",
    "space/one.py": "n = 1\n",
    "more/space/two.py": "n = 2\n",
    "broken.py": "1 / 0\n",
    "invalid.py": "def (\n",
    "ring/__init__.py": "from .b import y\nx = 1\n",
    "ring/b.py": "from ring import x\n",
    "swap.py": "import sys\nsys.modules[__name__] = 42\n",
}.items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source)
Path("latin.py").write_bytes(b"# -*- coding: latin-1 -*-\r\ns = '\xe9'\r\n")
Path("marked.py").write_bytes(b"\xef\xbb\xbfs = 1")
sys.path.append("more")
importlib.invalidate_caches()

import helper, helper as again, latin, marked, swap
import pkg.deep.leaf
import space.one, space.two
from pkg import *

print(helper.__doc__, helper.C, os.path.relpath(helper.__file__), repr(helper.__package__), helper.__spec__.name, latin.s, marked.s, swap)
print(f(), lazy.__name__, pkg.deep.leaf.g is f, [os.path.relpath(p) for p in pkg.__path__], space.one.n + space.two.n, space.__file__)
for name in ("broken", "broken", "invalid", "absent", "pkg.absent", "helper.x", "pkg.beyond", "ring"):
    try:
        importlib.import_module(name)
    except Exception as e:
        print(type(e).__name__, str(e).replace(os.getcwd(), "").partition(" (/")[0], name in sys.modules)
Path("helper.py").write_text("value += 10\n")
show(lambda: importlib.reload(helper).value, lambda: importlib.reload(os) is os, lambda: importlib.reload(1),
     lambda: importlib.import_module(".core", "pkg").__name__, lambda: importlib.import_module(".core"),
     lambda: [importlib.util.find_spec(n) is not None for n in ("json", "broken", "pkg.lazy", "absent", "pkg.absent")])
spec = importlib.util.spec_from_file_location("renamed", "space/one.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
print(module.__name__, module.n, "renamed" in sys.modules)


class Finder:
    def find_spec(self, name, path, target=None):
        return importlib.util.spec_from_loader(name, self) if name == "made_up" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.answer = 42


sys.meta_path.append(Finder())
from made_up import answer
print(answer)

from importlib.metadata import version
Path("some_lib-1.2.dist-info").mkdir()
Path("some_lib-1.2.dist-info/METADATA").write_text("Name: some-lib\nVersion: 1.2\n")
show(lambda: version("Some-Lib"), lambda: version("absent"))
