"""The host's functions, as a script calls them."""

from __future__ import annotations

from collections.abc import Coroutine
from typing import Any

from _sandboa_worker import CALL, CANCEL, RESULT, ToolError, Worker, dumps, load, load_encoder, loads

WRONG_ARGUMENTS, REFUSED = 1, 2
MAX_ARGUMENTS = 60 << 20
BLOCKS_MARK = b"\x1e"  # as in the host's hostcall.BlocksMark


class Tool:
    """A host function. Calling it checks and copies the arguments; awaiting that runs it."""

    def __init__(self, worker: Worker, declaration: dict[str, Any]) -> None:
        self._worker = worker
        self.__name__ = self.__qualname__ = declaration["Name"]
        self.__doc__ = declaration["Doc"]
        self._params, self._extra = declaration["Params"] or [], declaration["ExtraKeywords"]
        names = [p["Name"] + "=..." * p["Optional"] for p in self._params] + ["**kwargs"] * self._extra
        self._schema, self._has_bytes = declaration["Schema"], declaration["HasBytes"]
        self._place: Any = None  # the schema, once a value has needed it
        self._signature = declaration["Signature"] or f"{self.__name__}({', '.join(names)})"

    def __repr__(self) -> str:
        return f"<async function {self._signature}>"

    def __call__(self, /, *args: Any, **keywords: Any) -> Coroutine[Any, Any, Any]:
        current = self._current()
        payload = current._encode(args, keywords)
        self._worker.count("made")
        coroutine: Any = current._call(payload)
        coroutine.__name__ = coroutine.__qualname__ = self.__name__
        self._worker.unawaited[id(payload)] = self.__name__, coroutine
        return coroutine

    def _current(self) -> Tool:
        if self.__name__ not in self._worker.tools or self._worker.bridge.forked:
            raise PermissionError(f"{self.__name__} is not available in this call")
        return self._worker.tools[self.__name__]

    def _wrong(self, problem: str) -> TypeError:
        return TypeError(f"{self.__name__}(): {problem}. Signature: {self._signature}")

    def _encode(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> bytes:
        if len(args) > len(self._params):
            raise self._wrong(f"too many positional arguments: it takes {len(self._params)} and got {len(args)}")
        given, extra = dict(enumerate(args)), []
        for name, value in keywords.items():
            at = next((i for i, p in enumerate(self._params) if name in (p["Name"], p["Key"] or p["Name"])), None)
            if at in given:
                raise self._wrong(f"got multiple values for argument '{name}'")
            if at is not None:
                given[at] = value
            elif self._extra:
                extra.append((name, name, value))
            else:
                raise self._wrong(f"got an unexpected keyword argument '{name:.100}'")
        bound = []
        for i, p in enumerate(self._params):
            if i not in given and not p["Optional"]:
                raise self._wrong(f"missing required argument '{p['Name']}'")
            if i in given and not (given[i] is None and p["Optional"] and p["OmitNone"]):
                bound.append((p["Name"], p["Key"] or p["Name"], given[i]))
        members = [quote(key) + b":" + self._to_json(name, key, value) for name, key, value in bound + extra]
        payload = b"%s\n{%s}" % (self.__name__.encode(), b",".join(members))
        if len(payload) > MAX_ARGUMENTS:
            raise self._wrong(f"the arguments are over {MAX_ARGUMENTS} bytes")
        return payload

    def _to_json(self, name: str, key: str, value: Any) -> bytes:
        if not self._has_bytes:
            try:
                return quote(value)
            except (TypeError, ValueError, RecursionError):
                pass  # the slower encoder takes more, and names the place of what it does not
        encode = load_encoder()
        self._place = self._place or encode.Place.of(self._schema)
        encoder = encode.Encoder(self._place.member(key), self._has_bytes, MAX_ARGUMENTS)
        try:
            return bytes(encoder.encode(value))
        except (TypeError, ValueError) as error:
            problem = f"{name:.100}{encoder.where()}: {error}"
        raise self._wrong(problem)

    async def _call(self, payload: bytes) -> Any:
        import asyncio

        worker = self._worker
        worker.unawaited.pop(id(payload), None)
        self._current()
        worker.count("started")
        ident = next(worker.call_ids) & 0xFFFFFFFF
        future = worker.waiting[ident] = asyncio.get_running_loop().create_future()
        try:
            worker.sum_up_files()
            worker.bridge.send(CALL, ident, payload)
            kind, answer = await future
        finally:
            if worker.waiting.pop(ident, None) is not None:
                worker.bridge.send(CANCEL, ident)
        if kind == RESULT:
            try:
                if answer[:1] == BLOCKS_MARK:
                    return load("blocks").with_blocks(loads(answer[1:]))
                return loads(answer) if answer else None
            except ValueError as error:
                raise ToolError(f"{self.__name__}: its result is not valid JSON: {error}") from None
        message = answer[1:].decode(errors="replace")
        if answer[0] == WRONG_ARGUMENTS:
            raise self._wrong(message)
        raise (PermissionError if answer[0] == REFUSED else ToolError)(f"{self.__name__}: {message}")


def quote(plain: Any) -> bytes:
    return dumps(plain, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode(errors="backslashreplace")
