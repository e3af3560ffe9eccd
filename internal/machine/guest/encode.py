"""Writes a script's values as JSON for the host, by the same rules as the interpreter's encode_host.go."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from json.encoder import encode_basestring as quote
from typing import Any

from _sandboa_plain_data import LITERAL, RECORD, simplify, simplify_key
from _sandboa_worker import dumps, loads

MAX_DEPTH, MAX_KEY_CHARS, MAX_PATH_CHARS = 1000, 60, 200
TYPES = "string", "integer", "number", "boolean", "array", "object", "null"
ATOMS = {int, float, bool, type(None)}
BATCH = 1024


class Place:
    """All the schemas that may describe one position in a value, as in the host's schema.Place."""

    def __init__(self, root: Any, schemas: list[Any]) -> None:
        self.root = root
        found: dict[int, dict[str, Any]] = {}
        for schema in schemas:  # the list grows
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                schemas.append(self.follow(schema.get("$ref")))
                for keyword in "allOf", "anyOf", "oneOf":
                    schemas += part(schema, keyword, list)
        self.schemas = list(found.values())

    @classmethod
    def of(cls, text: str) -> Place:
        root = loads(text or "true")
        return cls(root, [root])

    def follow(self, reference: Any) -> Any:
        if not isinstance(reference, str) or reference != "#" and not reference.startswith("#/"):
            return None
        from urllib.parse import unquote  # slow to import, and a result has no schema

        target = self.root
        try:
            for step in unquote(reference).split("/")[1:]:
                target = target[int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, TypeError, ValueError):
            return None
        return target

    def member(self, key: str) -> Place:
        schemas = []
        for schema in self.schemas:
            if key in (declared := part(schema, "properties", dict)):
                schemas.append(declared[key])
            else:
                schemas += schema.get("additionalProperties"), *part(schema, "patternProperties", dict).values()
        return Place(self.root, schemas) if self.schemas else self

    def item(self, index: int) -> Place:
        schemas = []
        for schema in self.schemas:
            old_style = isinstance(schema.get("items"), list)
            prefix = part(schema, "items" if old_style else "prefixItems", list)
            rest = schema.get("additionalItems" if old_style else "items")
            schemas.append(prefix[index] if index < len(prefix) else rest)
        return Place(self.root, schemas) if self.schemas else self

    @cached_property
    def takes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        names, formats = set(), []
        for schema in self.schemas:
            own = {*part(schema, "type", list), part(schema, "type", str)} & {*TYPES}
            if own and schema.get("nullable") is True:
                own.add("null")
            if own | {"integer"} == {*TYPES}:
                return (), ()
            if schema.get("contentEncoding") == "base64" or schema.get("format") == "byte":
                own = own - {"string"} | {"bytes"}
            elif "string" in own or not own and part(schema, "format", str):
                formats.append(part(schema, "format", str))
            names |= own
        return tuple(name for name in ("bytes", *TYPES) if name in names), tuple(formats)


def part(schema: dict[str, Any], keyword: str, kind: type) -> Any:
    value = schema.get(keyword)
    return value if isinstance(value, kind) else kind()


class Encoder:
    """Writes one value. Containers are generators of their parts, so depth costs no recursion."""

    def __init__(self, place: Place, has_bytes: bool, max_bytes: int) -> None:
        self.out = bytearray()
        self.has_bytes, self.max_bytes = has_bytes, max_bytes
        self.path: list[str | int] = []  # a failure leaves it as it was
        self.places = [place]  # of the value and of the path's first steps

    def encode(self, value: Any) -> bytearray:
        within: dict[int, tuple[Any, Iterator[Any]]] = {}
        parts: Iterator[Any] = iter((value,))
        while True:
            for value in parts:
                if self.write_scalar(value):
                    continue
                if len(within) >= MAX_DEPTH:
                    raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
                if id(value) in within:
                    raise ValueError("Circular reference detected")
                within[id(value)] = value, parts
                parts = self.parts_of(value)
                break
            else:
                if not within:
                    return self.out
                _, (_, parts) = within.popitem()

    def where(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else "." + shorten(step, MAX_KEY_CHARS) for step in self.path)
        return shorten("".join(steps), MAX_PATH_CHARS)

    def takes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        for step in self.path[len(self.places) - 1 :]:
            self.places.append(self.places[-1].item(step) if isinstance(step, int) else self.places[-1].member(step))
        return self.places[-1].takes

    def leave(self) -> None:
        del self.places[len(self.path) :], self.path[-1]

    def need(self, size: int) -> None:
        if len(self.out) + size > self.max_bytes:
            self.path.clear()
            raise ValueError(f"its JSON is over the limit of {self.max_bytes} bytes")

    def write(self, text: str) -> None:
        self.out += text.encode("utf-8", "backslashreplace")  # for a lone surrogate that is JSON's escape too
        self.need(0)

    def write_scalar(self, value: Any) -> bool:
        if isinstance(value, str):
            if self.has_bytes and "bytes" in (types := self.takes()[0]) and "string" not in types:
                return False
            self.need(len(value))
            self.write(quote(value))
        elif value is None or isinstance(value, (int, float)):
            self.write(atom_text(value))
        else:
            return False
        return True

    def parts_of(self, value: Any) -> Iterator[Any]:
        if isinstance(value, dict):
            yield from self.members(value, False)
        elif isinstance(value, (list, tuple)):
            base: Any = list if isinstance(value, list) else tuple  # a subclass's own iterator is not run
            yield from self.items(base.__len__(value), lambda at: base.__getitem__(value, at))
        elif type(value).__module__.partition(".")[0] in ("numpy", "pandas") and hasattr(type(value), "tolist"):
            self.need(2 * getattr(value, "size", 0))
            if getattr(value, "size", 0) <= BATCH:
                yield value.tolist()
            else:  # the whole as a list would take many times the array's memory
                rows = value.__array__() if type(value).__name__ == "matrix" else getattr(value, "iloc", value)
                yield from self.items(len(value), lambda at: rows[at].tolist())
        else:
            form, plain = simplify(value, *self.takes(), self.max_bytes - len(self.out))
            if form == LITERAL:
                self.write(plain)
            elif form == RECORD:
                yield from self.members(plain, True)
            else:
                yield plain

    def items(self, count: int, take: Callable[[slice], Any]) -> Iterator[Any]:
        self.write("[")
        for start in range(0, count, BATCH):
            batch = take(slice(start, start + BATCH))
            if len(batch) > 8 and self.is_small_and_plain(batch):
                try:
                    text = dumps(batch, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
                except (TypeError, ValueError):
                    pass  # the loop finds the place
                else:
                    self.write("," * (start > 0) + text[1:-1])
                    continue
            for index, item in enumerate(batch, start):
                if index:
                    self.out += b","
                self.path.append(index)
                yield item
                self.leave()
        self.write("]")

    def is_small_and_plain(self, level: Any) -> bool:
        """Tell whether the values may go to json.dumps, which is fast, but cannot be stopped and knows no schema."""
        room = 1 << 20
        for _ in range(8):
            deeper: list[Any] = []
            for value in level:
                kind = type(value)
                if kind in ATOMS:
                    continue
                if not (kind is dict or kind is list or kind is tuple or kind is str and not self.has_bytes):
                    return False
                room -= len(value) if kind is str else 16 * len(value)
                if room < 0:
                    return False
                if kind is not str:
                    deeper += (*value, *value.values()) if kind is dict else value
            if not deeper:
                return True
            level = deeper
        return False

    def members(self, mapping: Any, is_record: bool) -> Iterator[Any]:
        """Leave out a record's None where the schema does not take null."""
        separator = "{"
        for key, value in list(mapping.items()):
            if not isinstance(key, str):
                key = simplify_key(key)
            name = str.__str__(key) if isinstance(key, str) else atom_text(key)
            self.path.append(name)
            if not is_record or value is not None or "null" in (self.takes()[0] or ("null",)):
                self.write(f"{separator}{quote(name)}:")
                separator = ","
                yield value
            self.leave()
        self.write("{}" if separator == "{" else "}")


def atom_text(value: int | float | None) -> str:
    if value is None or value is True or value is False:
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, int):
        return int.__repr__(value)
    text = float.__repr__(value)
    if text in ("nan", "inf", "-inf"):
        raise ValueError(f"Out of range float values are not JSON compliant: {text}")
    return text


def shorten(text: str, chars: int) -> str:
    return text if len(text) <= chars else text[:chars] + "..."


def encode_result(value: Any, max_bytes: int) -> tuple[bytearray | None, str]:
    """Return a script's last value as JSON, or say why it has none."""
    encoder = Encoder(Place.of(""), False, max_bytes)
    try:
        return encoder.encode(value), ""
    except MemoryError:
        return None, "result: there is not enough memory for its JSON"
    except (TypeError, ValueError) as error:
        problem = str(error)
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    return None, f"result{encoder.where()}: {problem:.1000}"
