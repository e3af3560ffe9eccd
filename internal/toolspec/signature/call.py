"""Calls a tool that is written in Python, with its arguments made into the types that it is annotated with.

It runs in the interpreter and on machines, so it must suit CPython 3.9.
"""

from __future__ import annotations

import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
# The JSON that each kind is made from. Other kinds are made from a str.
SOURCES: dict[str, Any] = {
    **dict.fromkeys(CONTAINERS, list),
    **dict.fromkeys(("dict", "dataclass"), dict),
    **dict.fromkeys(("", "enum", "union"), object),
    **{"int": int, "float": (int, float), "bool": bool, "none": type(None), "decimal": (str, int, float)},
}
modules: dict[str, types.ModuleType] = {}  # each tool keeps its globals between calls


async def call(tool: dict[str, Any], arguments: dict[str, Any]) -> Any:
    module = modules.get(tool["source"])
    if module is None:
        # dataclasses looks up a class's module, and a tool may be named like a real one.
        module = sys.modules[f"tool_{tool['name']}"] = types.ModuleType(f"tool_{tool['name']}")
        exec(compile(tool["source"], tool["name"], "exec", dont_inherit=True), vars(module))
        modules[tool["source"]] = module
    converted = Converter(vars(module), tool["fields"]).members(tool["parameters"], arguments)
    result = vars(module)[tool["name"]](**converted)
    return await result if hasattr(result, "__await__") else result


class Converter:
    def __init__(self, classes: dict[str, Any], fields: dict[str, dict[str, Any]]) -> None:
        self.classes, self.fields = classes, fields

    def members(self, plans: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
        converted = {}
        for name, value in values.items():
            try:
                converted[name] = self.convert(plans[name], value) if name in plans else value
            except (TypeError, ValueError) as error:
                raise ValueError(f"{name}: {error}") from None
        return converted

    def convert(self, plan: dict[str, Any], value: Any) -> Any:
        kind, parts = plan["kind"], plan.get("parts") or [{"kind": ""}]
        if kind == "union":
            return self.first_that_fits(parts, value)
        if kind in CONTAINERS:
            return CONTAINERS[kind](self.convert(parts[min(i, len(parts) - 1)], item) for i, item in enumerate(value))
        if kind == "dict":
            return {self.key(parts[0], key): self.convert(parts[-1], item) for key, item in value.items()}
        if kind == "enum":
            return self.classes[plan["class"]](tuple(value) if isinstance(value, list) else value)
        if kind == "dataclass":
            return self.instance_of(plan["class"], value)
        return from_text(kind, value)

    def first_that_fits(self, plans: list[dict[str, Any]], value: Any) -> Any:
        failure = None
        for plan in plans:
            if isinstance(value, SOURCES.get(plan["kind"], str)):
                try:
                    return self.convert(plan, value)
                except (TypeError, ValueError) as error:
                    failure = failure or error
        if failure:
            raise failure
        return value

    def key(self, plan: dict[str, Any], text: str) -> Any:
        if plan["kind"] in ("int", "float"):
            return int(text) if plan["kind"] == "int" else float(text)
        if plan["kind"] == "enum":
            cls = self.classes[plan["class"]]
            return cls(next((member.value for member in cls if str(member.value) == text), text))
        return self.convert(plan, text) if plan["kind"] not in (*CONTAINERS, "dict", "dataclass") else text

    def instance_of(self, name: str, value: dict[str, Any]) -> Any:
        from dataclasses import fields

        cls, members = self.classes[name], self.members(self.fields[name], value)
        later = {f.name: members.pop(f.name) for f in fields(cls) if not f.init and f.name in members}
        instance = cls(**members)
        for key, item in later.items():
            object.__setattr__(instance, key, item)
        return instance


def from_text(kind: str, value: Any) -> Any:
    if kind in ("datetime", "date", "time"):
        import datetime

        return getattr(datetime, kind).fromisoformat(value[:-1] + "+00:00" if value.endswith("Z") else value)
    if kind == "decimal":
        from decimal import Decimal, InvalidOperation

        try:
            return Decimal(str(value))
        except InvalidOperation:
            raise ValueError(f"{value!r:.60} is not a decimal number") from None
    if kind == "uuid":
        from uuid import UUID

        return UUID(value)
    if kind == "path":
        from pathlib import Path

        return Path(value)
    if kind == "bytes":
        from binascii import a2b_base64

        return a2b_base64(value)
    return value
