"""The encodings package. Its module for each codec is made from the codec when it is imported."""

import codecs
import sys
from importlib.machinery import ModuleSpec as _ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A finder of its own serves this path.
__path__ = ["<encodings>"]


def normalize_encoding(encoding: Any) -> str:
    text = encoding.decode() if isinstance(encoding, bytes) else encoding
    return "_".join("".join(c if c.isalnum() or c == "." else " " for c in text).split())


def search_function(encoding: str) -> Any:
    try:
        return codecs.lookup(encoding)
    except LookupError:
        return None


class _Finder:
    def find_spec(self: Any, fullname: str, target: Any = None) -> Any:
        return search_function(fullname.partition(".")[2]) and _ModuleSpec(fullname, self)

    def exec_module(self, module: Any) -> None:
        info = codecs.lookup(module.__name__.partition(".")[2])
        methods = {"encode": staticmethod(info.encode), "decode": staticmethod(info.decode)}
        module.Codec, module.getregentry = type("Codec", (codecs.Codec,), methods), lambda: info
        module.IncrementalEncoder, module.IncrementalDecoder = info.incrementalencoder, info.incrementaldecoder
        module.StreamReader, module.StreamWriter = info.streamreader, info.streamwriter
        module.encode, module.decode = info.encode, info.decode
        if info.name == "idna":
            module.ToASCII, module.ToUnicode = lambda label: info.encode(label)[0], _label_in_unicode


def _label_in_unicode(label: Any) -> str:
    return (label.encode("ascii") if isinstance(label, str) else label).decode("idna")


sys.path_importer_cache[__path__[0]] = _Finder()
