import importlib.metadata, importlib.resources, importlib.util, pathlib, sys, types, zipfile

files = {
    "lib/shop/__init__.py": "NAME = 'shop'\ndef main(): return 7",
    "lib/shop/prices.txt": "tea 3",
    "lib/shop-1.2.dist-info/METADATA": "Metadata-Version: 2.1\nName: shop\nVersion: 1.2\nRequires-Dist: tea\n",
    "lib/shop-1.2.dist-info/entry_points.txt": "[shops]\nmain = shop:main\n",
}
for name, text in files.items():
    pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(name).write_text(text)
with zipfile.ZipFile("packed.zip", "w") as archive:
    archive.writestr("inner/boxed/__init__.py", "from . import part")
    archive.writestr("inner/boxed/part.py", "VALUE = 5")
    archive.writestr("inner/boxed/data.txt", "zipped")
sys.path += ["lib", "packed.zip/inner", "nowhere/at/all"]

(entry,) = importlib.metadata.entry_points(group="shops")
print(entry.name, entry.load()(), entry.dist.version, importlib.metadata.requires("shop"))
print(importlib.resources.files("shop").joinpath("prices.txt").read_text())
import boxed

print(boxed.part.VALUE, type(boxed.__loader__).__name__, importlib.resources.read_text("boxed", "data.txt"))

spec = importlib.util.find_spec("html.parser")
private = importlib.util.module_from_spec(spec)
spec.loader.exec_module(private)
import html.parser

print(private.HTMLParser is html.parser.HTMLParser)


class Callable(types.ModuleType):
    def __call__(self):
        return self.NAME


sys.modules["shop"].__class__ = Callable
print(sys.modules["shop"]())
