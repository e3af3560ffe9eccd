"""Turns the values that JSON has no form for into plain data, for the host.

The interpreter and the worker on a machine both run this file, so it must suit CPython 3.9. Their encoders walk the
containers, and come here for anything else. `types` and `formats` say what the schema takes at that place: JSON's
types and "bytes", and the format of each kind of string. No types means anything.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What simplify made: a value to encode in turn, a piece of JSON, or a dict whose None means "not given".
VALUE, LITERAL, RECORD = range(3)

KINDS = {
    ("builtins", "str"): "str",
    ("builtins", "bytes"): "bytes",
    ("builtins", "bytearray"): "bytes",
    ("builtins", "set"): "set",
    ("builtins", "frozenset"): "set",
    ("builtins", "range"): "sequence",
    ("builtins", "dict_keys"): "sequence",
    ("builtins", "dict_values"): "sequence",
    ("builtins", "dict_items"): "sequence",
    ("collections", "deque"): "sequence",
    ("datetime", "datetime"): "datetime",
    ("datetime", "date"): "date",
    ("datetime", "time"): "time",
    ("decimal", "Decimal"): "decimal",
    ("enum", "Enum"): "enum",
    ("pathlib", "PurePath"): "text",
    ("uuid", "UUID"): "text",
}
# The formats that only some dates and times fit.
MOMENT_FORMATS = {"date-time": "datetime", "iso-date-time": "datetime", "date": "date"}


def kind_of(value: Any) -> str:
    """Go by the names of the classes, so that no module need be imported."""
    for base in type(value).__mro__:
        if kind := KINDS.get((str(base.__module__).partition(".")[0], base.__name__)):
            return kind
    return "dataclass" if hasattr(type(value), "__dataclass_fields__") else ""


def simplify(value: Any, types: tuple[str, ...], formats: tuple[str, ...], room: int) -> tuple[int, Any]:
    """Make a value one step plainer. `room` is the bytes of JSON that may still be written."""
    kind = kind_of(value)
    if kind == "enum":
        return VALUE, value.value
    if kind == "text":
        return VALUE, str(value)
    if kind in ("datetime", "date", "time"):
        return VALUE, moment_text(value, kind, formats)
    if kind == "decimal":
        return decimal_form(value, types, formats)
    if kind == "bytes":
        return LITERAL, base64_literal(value, types)
    if kind == "set":
        return VALUE, in_order(value)
    if kind == "sequence":
        if isinstance(value, range) and value[room // 2 :]:
            raise ValueError("the range is too long to write out")
        return VALUE, list(value)
    if kind == "dataclass":
        from dataclasses import fields

        return RECORD, {field.name: getattr(value, field.name) for field in fields(value)}
    if kind == "str":  # a str comes here only where bytes are wanted in its place
        raise TypeError(
            "expected bytes, got a str; pass text.encode() for text, base64.b64decode(text) for base64, "
            "or Path(name).read_bytes() for a file"
        )
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


def simplify_key(key: Any) -> Any:
    """Give a dict's key as a str, a number, a bool or None."""
    plain = key.value if kind_of(key) == "enum" else key
    if type(plain).__module__ == "numpy":
        plain = plain.tolist()
    kind = kind_of(plain)
    if plain is None or isinstance(plain, (str, int, float)):
        return plain
    if kind in ("text", "decimal"):
        return str(plain)
    if kind in ("datetime", "date", "time"):
        return plain.isoformat()
    raise TypeError(f"keys must be str, int, float, bool or None, not {type(key).__name__}")


def moment_text(value: Any, kind: str, formats: tuple[str, ...]) -> str:
    if value != value:  # pandas' NaT
        raise ValueError(f"{value} is not JSON compliant; use None")
    if formats and all(name in MOMENT_FORMATS for name in formats):
        fitting = [name for name in formats if MOMENT_FORMATS[name] == kind]
        if not fitting:
            wanted = MOMENT_FORMATS[formats[0]]
            advice = {"datetime": "; pass value.date()", "date": "; give it a time and a time zone"}.get(kind, "")
            raise TypeError(f"expected a {wanted}, got a {kind}{advice}")
        if set(fitting) == {"date-time"} and value.utcoffset() is None:
            raise ValueError(
                "the datetime has no time zone; give it one, as in value.replace(tzinfo=datetime.timezone.utc)"
            )
    return value.isoformat()


def decimal_form(value: Any, types: tuple[str, ...], formats: tuple[str, ...]) -> tuple[int, str]:
    takes_number = not types or "number" in types or "integer" in types
    if "decimal" in formats or formats and not takes_number:
        # Many parsers of decimal strings read no exponent.
        return VALUE, format(value, "f") if abs(value.adjusted()) < 100 else str(value)
    if not value.is_finite():
        raise ValueError(f"Out of range Decimal values are not JSON compliant: {value}")
    if "integer" in types and "number" not in types and value.adjusted() < 100 and value == int(value):
        return LITERAL, str(int(value))
    return LITERAL, str(value)


def base64_literal(value: bytes, types: tuple[str, ...]) -> str:
    if types and "bytes" not in types:
        advice = "; pass value.decode() for text, or base64.b64encode(value).decode() for base64" * ("string" in types)
        raise TypeError(f"expected {' or '.join(types)}, got bytes{advice}")
    from binascii import b2a_base64

    return f'"{b2a_base64(value, newline=False).decode()}"'


def in_order(members: Any) -> list[Any]:
    """Sort a set, whose own order changes from one process to the next."""
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=repr)
