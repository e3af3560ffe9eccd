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


def _tagged(name: str) -> Any:
    """Return a function that keeps those of some elements whose tag fits a name, which may have wildcards."""
    if name == "*":
        return iter
    uri, _, local = name.removeprefix("{").rpartition("}")
    if uri != "*" and local != "*":
        tag = name if uri else local
        return lambda elements: (e for e in elements if e.tag == tag)

    def fits(tag: Any) -> bool:
        own_uri, _, own_local = tag.removeprefix("{").rpartition("}")
        return uri in ("*", own_uri) and local in ("*", own_local)

    return lambda elements: (e for e in elements if isinstance(e.tag, str) and fits(e.tag))


def _children(keep: Any) -> Any:
    return lambda start, elements: keep(child for e in elements for child in e)


def _descendants(keep: Any) -> Any:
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
    keep = _tagged(key)

    def holds(e: Any) -> bool:
        if at:
            values = [] if e.get(key) is None else [e.get(key)]
        else:
            values = ["".join(x.itertext()) if relation else "" for x in ([e] if key == "." else keep(e))]
        return any(not relation or (value == literal[1:-1]) == (relation == "=") for value in values)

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
            steps.append(_descendants(_tagged(_expand(name, namespaces))))
        elif predicate is not None:
            steps.append(_predicate(predicate, namespaces))
        elif name is None:
            raise SyntaxError(f"invalid path: {other!r} is not in the subset of XPath that ElementTree has")
        elif name != ".":
            steps.append(_parents if name == ".." else _children(_tagged(_expand(name, namespaces))))
    return steps


def iterfind(elem: Any, path: Any, namespaces: Any = None) -> Iterator[Any]:
    key = (path := getattr(path, "text", path), *(namespaces or {}).items())
    if key not in _compiled:
        if len(_compiled) >= 256:
            _compiled.clear()
        _compiled[key] = _compile(path, namespaces or {})
    found = iter([elem] if path else [])
    for step in _compiled[key]:
        found = step(elem, found)
    return found


def find(elem: Any, path: Any, namespaces: Any = None) -> Any:
    return next(iterfind(elem, path, namespaces), None)


def findall(elem: Any, path: Any, namespaces: Any = None) -> list[Any]:
    return list(iterfind(elem, path, namespaces))


def findtext(elem: Any, path: Any, default: Any = None, namespaces: Any = None) -> Any:
    found = find(elem, path, namespaces)
    return default if found is None else "" if found.text is None else found.text
