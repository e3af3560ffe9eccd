"""plistlib: Apple's property lists. Both formats are read, and XML is written."""

import base64
import datetime
import enum
import re
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["FMT_BINARY", "FMT_XML", "InvalidFileException", "UID", "dump", "dumps", "load", "loads"]

PlistFormat = enum.Enum("PlistFormat", "FMT_XML FMT_BINARY", module=__name__)
FMT_XML, FMT_BINARY = PlistFormat
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">"""


class InvalidFileException(ValueError):
    def __init__(self, message: str = "Invalid file") -> None:
        super().__init__(message)


class UID:
    """A reference in a keyed archive."""

    def __init__(self, data: int) -> None:
        self.data = data

    def __index__(self) -> int:
        return self.data

    __hash__ = __index__

    def __eq__(self, other: object) -> bool:
        return self.data == other.data if isinstance(other, UID) else NotImplemented

    def __repr__(self) -> str:
        return f"UID({self.data})"


def _from_element(element: Any, dict_type: Any, zone: Any) -> Any:
    text, inner = element.text or "", [_from_element(child, dict_type, zone) for child in element]
    readers = {
        "plist": lambda: inner[0] if inner else None,
        "dict": lambda: dict_type(zip(inner[::2], inner[1::2], strict=True)),
        "array": lambda: inner,
        "key": lambda: text,
        "string": lambda: text,
        "integer": lambda: int(text, 16 if text[:2].lower() == "0x" else 10),
        "real": lambda: float(text),
        "true": lambda: True,
        "false": lambda: False,
        "data": lambda: base64.b64decode(text),
        "date": lambda: datetime.datetime.fromisoformat(text).replace(tzinfo=zone),
    }
    if element.tag not in readers:
        raise InvalidFileException
    return readers[element.tag]()


def _from_binary(data: bytes, dict_type: Any, zone: Any) -> Any:
    offset_size, reference_size, count, top, table = struct.unpack(">6xBBQQQ", data[-32:])
    made: dict[int, Any] = {}

    def numbers(start: int, amount: int, size: int) -> list[int]:
        if start + amount * size > len(data):
            raise InvalidFileException
        return [int.from_bytes(data[at : at + size]) for at in range(start, start + amount * size, size)]

    def read(at: int) -> Any:
        (kind, size), at = divmod(data[at], 16), at + 1
        if size == 15 and kind in (4, 5, 6, 10, 13):
            size, at = read(at), at + 1 + (1 << (data[at] & 3))
        match kind:
            case 0:
                return {0: None, 8: False, 9: True, 15: b""}[size]
            case 1:
                return int.from_bytes(data[at : at + (1 << size)], signed=size >= 3)
            case 2 | 3:
                (real,) = struct.unpack_from(">f" if size == 2 else ">d", data, at)
                return real if kind == 2 else datetime.datetime(2001, 1, 1, tzinfo=zone) + datetime.timedelta(0, real)
            case 4 | 5:
                return data[at : at + size] if kind == 4 else data[at : at + size].decode("ascii")
            case 6:
                return data[at : at + 2 * size].decode("utf-16-be")
            case 8:
                return UID(int.from_bytes(data[at : at + size + 1]))
            case 10:
                return list(map(numbered, numbers(at, size, reference_size)))
            case 13:
                parts = list(map(numbered, numbers(at, 2 * size, reference_size)))
                return dict_type(zip(parts[:size], parts[size:], strict=True))
        raise InvalidFileException

    def numbered(number: int) -> Any:
        if number not in made:
            made[number] = read(offsets[number])
        return made[number]

    offsets = numbers(table, count, offset_size)
    return numbered(top)


def loads(value: Any, *, fmt: Any = None, dict_type: Any = dict, aware_datetime: bool = False) -> Any:
    from xml.etree.ElementTree import ParseError, fromstring

    zone = datetime.UTC if aware_datetime else None
    try:
        if value[:8] == b"bplist00":
            return _from_binary(value, dict_type, zone)
        return _from_element(fromstring(value), dict_type, zone)
    except (LookupError, ParseError, ValueError, struct.error) as error:
        raise InvalidFileException from error


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)


def _escaped(text: str) -> str:
    if re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f]", text):
        raise ValueError("strings can't contain control characters; use bytes instead")
    return re.sub("\r\n?", "\n", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def dumps(
    value: Any, *, fmt: Any = FMT_XML, skipkeys: bool = False, sort_keys: bool = True, aware_datetime: bool = False
) -> bytes:
    if fmt is not FMT_XML:
        raise NotImplementedError("binary property lists cannot be written here; use FMT_XML")

    def block(tag: str, inner: list[str]) -> list[str]:
        return [f"<{tag}>", *["\t" + line for line in inner], f"</{tag}>"] if inner else [f"<{tag}/>"]

    def lines(item: Any, depth: int) -> list[str]:
        match item:
            case bool():
                return ["<true/>" if item else "<false/>"]
            case str():
                return [f"<string>{_escaped(item)}</string>"]
            case int():
                return [f"<integer>{item:d}</integer>"]
            case float():
                return [f"<real>{item!r}</real>"]
            case datetime.datetime():
                return [f"<date>{item.astimezone(datetime.UTC) if aware_datetime else item:%Y-%m-%dT%H:%M:%SZ}</date>"]
            case bytes() | bytearray():
                text, width = base64.b64encode(item).decode(), max(16, 76 - 8 * depth)
                return ["<data>", *[text[at : at + width] for at in range(0, len(text), width)], "</data>"]
            case list() | tuple():
                return block("array", [line for member in item for line in lines(member, depth + 1)])
            case dict():
                keys = [key for key in item if isinstance(key, str)]
                if len(keys) < len(item) and not skipkeys:
                    raise TypeError("keys must be strings")
                inner: list[str] = []
                for key in sorted(keys) if sort_keys else keys:
                    inner += f"<key>{_escaped(key)}</key>", *lines(item[key], depth + 1)
                return block("dict", inner)
        raise TypeError(f"unsupported type: {type(item)}")

    return "\n".join([_HEAD, *lines(value, 0), "</plist>\n"]).encode()


def dump(value: Any, fp: Any, **options: Any) -> None:
    fp.write(dumps(value, **options))
