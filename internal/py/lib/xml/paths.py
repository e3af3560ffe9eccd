"""The subset of XPath that elements are searched with."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_NAME = r"(?:\{[^}]*\})?[^/\[\]()@!=\s]+"
_LITERAL = r"""'[^']*'|"[^"]*\""""
_step = re.compile(rf"(/*)(?:\[((?:{_LITERAL}|[^\]])*)\]|(\.\.?|{_NAME})|(.?))").match
_position = re.compile(r"\s*(?:(-?\d+)|last\(\)\s*(-\s*\d+)?)\s*").fullmatch
_comparison = re.compile(rf"\s*(@?)({_NAME})\s*(?:(!?=)\s*({_LITERAL}))?\s*").fullmatch

# A step is a function from the starting element and the elements so far to the next ones.
_compiled: dict[Any, list[Any]] = {}


def _expand(name: str, namespaces: Any, is_tag: bool = True) -> str:
    if name[0] == "{" or name == "*":
        return name
    prefix, colon, local = name.partition(":")
    if not colon:
        return f"{{{namespaces['']}}}{name}" if is_tag and namespaces.get("") else name
    if prefix not in namespaces:
        raise SyntaxError(f"prefix {prefix!r} not found in prefix map")
    return f"{{{namespaces[prefix]}}}{local}"


def _sole_tag(name: str) -> str | None:
    """Return the one tag that fits a name, or None if it has wildcards."""
    uri, _, local = name.removeprefix("{").rpartition("}")
    return None if uri == "*" or local == "*" else name if uri else local


def _tagged(name: str) -> Any:
    """Return a function that keeps those of some elements whose tag fits a name, which may have wildcards."""
    if name == "*":
        return iter
    if (tag := _sole_tag(name)) is not None:
        return lambda elements: (e for e in elements if e.tag == tag)
    uri, _, local = name.removeprefix("{").rpartition("}")

    def fits(tag: Any) -> bool:
        own_uri, _, own_local = tag.removeprefix("{").rpartition("}")
        return uri in ("*", own_uri) and local in ("*", own_local)

    return lambda elements: (e for e in elements if isinstance(e.tag, str) and fits(e.tag))


def _children(name: str) -> Any:
    if (tag := _sole_tag(name)) is not None:
        return lambda start, elements: (child for e in elements for child in e if child.tag == tag)
    keep = _tagged(name)
    return lambda start, elements: keep(child for e in elements for child in e)


def _descendants(name: str) -> Any:
    if (tag := _sole_tag(name)) is not None:
        return lambda start, elements: (below for e in elements for below in e.iter(tag) if below is not e)
    keep = _tagged(name)
    return lambda start, elements: keep(below for e in elements for below in e.iter() if below is not e)


def _parents(start: Any, elements: Any) -> Any:
    parent_of = {child: parent for parent in start.iter() for child in parent}
    return iter(dict.fromkeys(parent_of[e] for e in elements if e in parent_of))


def _at_index(index: int) -> Any:
    def select(start: Any, elements: Any) -> Any:
        chosen: set[Any] = set()
        for parent in start.iter():
            siblings: dict[Any, list[Any]] = {}
            for child in parent:
                siblings.setdefault(child.tag, []).append(child)
            chosen.update(same[index] for same in siblings.values() if -len(same) <= index < len(same))
        return (e for e in elements if e in chosen)

    return select


def _predicate(text: str, namespaces: Any) -> Any:
    if found := _position(text):
        if found[1] and int(found[1]) < 1:
            raise SyntaxError("XPath position >= 1 expected")
        return _at_index(int(found[1] or (found[2] or "0").replace(" ", "")) - 1)
    if not (found := _comparison(text)):
        raise SyntaxError("invalid predicate")
    at, name, relation, literal = found.groups()
    key = name if name == "." else _expand(name, namespaces, not at)
    wanted = literal and literal[1:-1]
    if at and relation == "=":
        return lambda start, elements: (e for e in elements if e.get(key) == wanted)
    if at:
        return lambda start, elements: (e for e in elements if e.get(key) not in (None, wanted))
    keep = _tagged(key)

    def holds(e: Any) -> bool:
        values = ["".join(x.itertext()) if relation else "" for x in ([e] if key == "." else keep(e))]
        return any(not relation or (value == wanted) == (relation == "=") for value in values)

    return lambda start, elements: filter(holds, elements)


def _compile(path: str, namespaces: Any) -> list[Any]:
    if path.startswith("/"):
        raise SyntaxError("cannot use absolute path on element")
    if path.endswith("/"):
        path += "*"
    steps, at = [], 0
    while at < len(path):
        found: Any = _step(path, at)
        (slashes, predicate, name, other), at = found.groups(), found.end()
        if len(slashes) > 1:
            if name in (None, ".", ".."):
                raise SyntaxError("invalid descendant")
            steps.append(_descendants(_expand(name, namespaces)))
        elif predicate is not None:
            steps.append(_predicate(predicate, namespaces))
        elif name is None:
            raise SyntaxError(f"invalid path: {other!r} is not in the subset of XPath that ElementTree has")
        elif name != ".":
            steps.append(_parents if name == ".." else _children(_expand(name, namespaces)))
    return steps


def iterfind(elem: Any, path: Any, namespaces: Any = None) -> Iterator[Any]:
    if type(path) is not str:
        path = getattr(path, "text", path)
    key = (path, *namespaces.items()) if namespaces else (path,)
    if (steps := _compiled.get(key)) is None:
        if len(_compiled) >= 256:
            _compiled.clear()
        steps = _compiled[key] = _compile(path, namespaces or {})
    found = iter([elem] if path else [])
    for step in steps:
        found = step(elem, found)
    return found


def find(elem: Any, path: Any, namespaces: Any = None) -> Any:
    return next(iterfind(elem, path, namespaces), None)


def findall(elem: Any, path: Any, namespaces: Any = None) -> list[Any]:
    return list(iterfind(elem, path, namespaces))


def findtext(elem: Any, path: Any, default: Any = None, namespaces: Any = None) -> Any:
    found = find(elem, path, namespaces)
    return default if found is None else "" if found.text is None else found.text
