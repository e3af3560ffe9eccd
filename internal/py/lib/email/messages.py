"""A mail message: headers, and a payload that is text or a list of messages."""

import re
from base64 import encodebytes
from binascii import a2b_base64, a2b_qp, b2a_qp
from email.policy import _parameters, _with_parameters, compat32, default  # type: ignore[attr-defined]
from email.utils import _sent_as  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["EmailMessage", "Message"]

_ENCODING = "Content-Transfer-Encoding"


class Message:
    """Headers are looked up as in a dict, whatever their case. A missing one is None, and assigning adds one."""

    def __init__(self, policy: Any = compat32) -> None:
        self.policy, self._default_type = policy, "text/plain"
        self._headers: list[tuple[str, Any]] = []
        self._payload: Any = None
        self._unixfrom: str | None = None
        self.defects: list[Any] = []
        self.preamble: str | None = None
        self.epilogue: str | None = None

    def __len__(self) -> int:
        return len(self._headers)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, name: str) -> bool:
        return name.lower() in map(str.lower, self)

    def __getitem__(self, name: str) -> Any:
        return self.get(name)

    def __setitem__(self, name: str, val: Any) -> None:
        if re.search(r"[^!-9;-~]", name):
            raise ValueError(f"Header field name contains invalid characters: {name!r}")
        self._headers.append((name, self.policy.header_store_parse(name, val)[1]))

    def __delitem__(self, name: str) -> None:
        self._headers = [header for header in self._headers if header[0].lower() != name.lower()]

    def keys(self) -> list[str]:
        return [name for name, _ in self._headers]

    def values(self) -> list[Any]:
        return [value for _, value in self.items()]

    def items(self) -> list[tuple[str, Any]]:
        return [(name, self.policy.header_fetch_parse(name, value)) for name, value in self._headers]

    def get_all(self, name: str, failobj: Any = None) -> Any:
        return [
            self.policy.header_fetch_parse(*header) for header in self._headers if header[0].lower() == name.lower()
        ] or failobj

    def get(self, name: str, failobj: Any = None) -> Any:
        return self.get_all(name, [failobj])[0]

    def add_header(self, _name: str, _value: str, **_params: Any) -> None:
        pairs = [(key.replace("_", "-"), value) for key, value in _params.items()]
        self[_name] = _with_parameters([(_value, ""), *pairs])

    def replace_header(self, _name: str, _value: Any) -> None:
        if _name not in self:
            raise KeyError(_name.lower())
        index = [name.lower() for name in self].index(_name.lower())
        self._headers[index] = self.policy.header_store_parse(self._headers[index][0], _value)

    def set_raw(self, name: str, value: Any) -> None:
        self._headers.append((name, value))

    def raw_items(self) -> Iterator[tuple[str, Any]]:
        return iter(self._headers[:])

    def get_default_type(self) -> str:
        return self._default_type

    def set_default_type(self, ctype: str) -> None:
        self._default_type = ctype

    def set_unixfrom(self, unixfrom: str | None) -> None:
        self._unixfrom = unixfrom

    def get_charsets(self, failobj: Any = None) -> list[Any]:
        return [part.get_content_charset(failobj) for part in self.walk()]

    def get_unixfrom(self) -> str | None:
        return self._unixfrom

    def get_params(self, failobj: Any = None, header: str = "content-type") -> Any:
        return _parameters(str(self[header])) if header in self else failobj

    def get_param(self, param: str, failobj: Any = None, header: str = "content-type") -> Any:
        return dict(self.get_params((), header)).get(param.lower(), failobj)

    def set_param(self, param: str, value: str, header: str = "Content-Type") -> None:
        if header not in self:
            self[header] = "text/plain"
        self.replace_header(header, _with_parameters((dict(self.get_params((), header)) | {param: value}).items()))

    def get_content_type(self) -> str:
        kind = str(self.get("content-type", self._default_type)).partition(";")[0].strip().lower()
        return kind if kind.count("/") == 1 else "text/plain"

    def get_content_maintype(self) -> str:
        return self.get_content_type().partition("/")[0]

    def get_content_subtype(self) -> str:
        return self.get_content_type().partition("/")[2]

    def get_content_charset(self, failobj: Any = None) -> Any:
        return self.get_param("charset", "").lower() or failobj

    def get_content_disposition(self) -> str | None:
        return self.get("content-disposition", "").partition(";")[0].strip().lower() or None

    def get_filename(self, failobj: Any = None) -> Any:
        return self.get_param("filename", None, "content-disposition") or self.get_param("name", failobj)

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.get_param("boundary", failobj)

    def set_boundary(self, boundary: str) -> None:
        self.set_param("boundary", boundary)

    def is_multipart(self) -> bool:
        return isinstance(self._payload, list)

    def attach(self, payload: Message) -> None:
        if isinstance(self._payload, str):
            raise TypeError("Attach is not valid on a message with a non-multipart payload")
        self._payload = self._payload or []
        self._payload.append(payload)

    def walk(self) -> Iterator[Any]:
        yield self
        for part in self._payload if self.is_multipart() else ():
            yield from part.walk()

    def get_payload(self, i: int | None = None, decode: bool = False) -> Any:
        payload = self._payload
        if not isinstance(payload, str):
            return None if decode else payload if i is None else payload[i]
        if i is not None:
            raise TypeError(f"Expected list, got {type(payload)}")
        if not decode and not re.search("[\udc80-\udcff]", payload):
            return payload
        data = payload.encode("utf-8", "surrogateescape")
        if not decode:
            return data.decode(self.get_content_charset("ascii"), "replace")
        match self.get(_ENCODING, "").strip().lower():
            case "base64":
                return a2b_base64(data + b"==")
            case "quoted-printable":
                return a2b_qp(data)
        return data

    def set_payload(self, payload: Any, charset: str | None = None) -> None:
        self._payload = payload.decode("ascii", "surrogateescape") if isinstance(payload, bytes) else payload
        if charset:
            if isinstance(payload, bytes) and _sent_as(charset.lower()) != charset.lower():
                payload = payload.decode(charset)
            charset = _sent_as(charset.lower())
            if "MIME-Version" not in self:
                self["MIME-Version"] = "1.0"
            self.set_param("charset", charset)
            is_7bit = "ascii" in charset or charset == "iso-2022-jp"
            encoding = "7bit" if is_7bit else "quoted-printable" if "8859" in charset else "base64"
            self._store(payload if isinstance(payload, bytes) else payload.encode(charset), encoding)

    def _store(self, data: bytes, encoding: str) -> None:
        data = encodebytes(data) if encoding == "base64" else b2a_qp(data) if encoding == "quoted-printable" else data
        self._payload = data.decode("ascii", "surrogateescape")
        (self.replace_header if _ENCODING in self else self.__setitem__)(_ENCODING, encoding)

    def _written(self, policy: Any, as_text: bool = False) -> str:
        end = policy.linesep
        if as_text and self.get_content_charset() and re.search("[\udc80-\udcff]", str(self._payload)):
            recoded = Message()
            recoded._headers = self._headers[:]
            recoded._store(self.get_payload(decode=True), "base64")
            return recoded._written(policy)
        if not self.is_multipart():
            body = re.sub(r"\r\n?|\n", end, self._payload or "")
        elif self.get_content_maintype() != "multipart":
            body = "".join(part._written(policy, as_text) for part in self._payload)
        else:
            if not self.get_boundary():
                from os import urandom

                self.set_boundary(f"{'=' * 15}{int.from_bytes(urandom(8)) >> 1:019}==")
            mark = "--" + self.get_boundary()
            body = "" if self.preamble is None else self.preamble + end
            body += "".join(mark + end + part._written(policy, as_text) + end for part in self._payload)
            body += f"{mark}--{end}{self.epilogue or ''}"
        return "".join(policy.fold(*header) for header in self._headers) + end + body

    def _envelope(self, policy: Any) -> str:
        import time

        return (self._unixfrom or "From nobody " + time.ctime()) + policy.linesep

    def as_bytes(self, unixfrom: bool = False, policy: Any = None) -> bytes:
        policy = policy or self.policy
        return ((self._envelope(policy) if unixfrom else "") + self._written(policy)).encode("utf-8", "surrogateescape")

    def as_string(self, unixfrom: bool = False, maxheaderlen: int | None = None, policy: Any = None) -> str:
        policy = policy or self.policy
        if maxheaderlen is not None or policy is compat32:
            policy = policy.clone(max_line_length=maxheaderlen)
        text = (self._envelope(policy) if unixfrom else "") + self._written(policy, True)
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")

    def __bytes__(self) -> bytes:
        return self.as_bytes()

    def __str__(self) -> str:
        return self.as_string()


class EmailMessage(Message):
    """A message whose headers and content are given decoded."""

    def __init__(self, policy: Any = None) -> None:
        super().__init__(policy or default)

    def __str__(self) -> str:
        return self.as_string(policy=self.policy.clone(utf8=True))

    def is_attachment(self) -> bool:
        return self.get_content_disposition() == "attachment"

    def iter_parts(self) -> Iterator[Any]:
        return iter(self._payload[:] if self.is_multipart() else ())

    def _bodies(self) -> Iterator[Any]:
        if self.is_attachment():
            return
        yield self
        if self.get_content_maintype() == "multipart":
            for part in self._payload[: 1 if self.get_content_subtype() == "related" else None]:
                yield from part._bodies() if isinstance(part, EmailMessage) else ()

    def get_body(self, preferencelist: Any = ("related", "html", "plain")) -> Any:
        bodies = [part for part in self._bodies() if part.get_content_maintype() in ("text", "multipart")]
        return next((part for kind in preferencelist for part in bodies if part.get_content_subtype() == kind), None)

    def iter_attachments(self) -> Iterator[Any]:
        if self.get_content_maintype() != "multipart" or self.get_content_subtype() == "alternative":
            return
        unseen = {"text/plain", "text/html", "multipart/related", "multipart/alternative"}
        for part in self.iter_parts():
            if part.get_content_type() in unseen and not part.is_attachment():
                unseen.remove(part.get_content_type())
            else:
                yield part

    def get_content(self, errors: str = "replace") -> Any:
        match self.get_content_maintype():
            case "multipart":
                raise KeyError(self.get_content_type())
            case "text":
                return self.get_payload(decode=True).decode(self.get_content_charset("utf-8"), errors)
        return self._payload[0] if self.is_multipart() else self.get_payload(decode=True)

    def clear_content(self) -> None:
        self._headers = [header for header in self._headers if not header[0].lower().startswith("content-")]
        self._payload = None

    def set_content(
        self,
        content: Any,
        *kind: str,
        charset: str = "utf-8",
        cte: str | None = None,
        disposition: str | None = None,
        filename: str | None = None,
        cid: str | None = None,
        **named_kind: str,
    ) -> None:
        """Set text, with an optional subtype, or bytes, with a maintype and a subtype."""
        if self.get_content_maintype() == "multipart":
            raise TypeError("set_content not valid on multipart")
        self.clear_content()
        if isinstance(content, str):
            self.add_header("Content-Type", _text_type(*kind, **named_kind), charset=charset)
            lines = content.encode(charset).splitlines()
            fits = max(map(len, lines), default=0) <= 78
            encoding = "quoted-printable" if not fits else "7bit" if b"".join(lines).isascii() else "8bit"
            self._store(b"\n".join(lines) + b"\n", cte or encoding)
        else:
            self["Content-Type"] = _binary_type(*kind, **named_kind)
            self._store(bytes(memoryview(content)), cte or "base64")
        if disposition or filename:
            self.add_header(
                "Content-Disposition", disposition or "attachment", **{"filename": filename} if filename else {}
            )
        if cid:
            self["Content-ID"] = cid
        if "MIME-Version" not in self:
            self["MIME-Version"] = "1.0"

    def _add(self, subtype: str, /, *args: Any, **options: Any) -> None:
        part = type(self)(self.policy)
        part.set_content(*args, **options)
        if self.get_content_type() != "multipart/" + subtype:
            first = type(self)(self.policy)
            first._headers = [header for header in self._headers if header[0].lower().startswith("content-")]
            first._payload = self._payload
            self.clear_content()
            self._payload, self["Content-Type"] = [first] if first._headers else [], "multipart/" + subtype
        self.attach(part)

    def add_alternative(self, *args: Any, **options: Any) -> None:
        self._add("alternative", *args, **options)

    def add_related(self, *args: Any, **options: Any) -> None:
        self._add("related", *args, **{"disposition": "attachment" if "filename" in options else "inline"} | options)

    def add_attachment(self, *args: Any, **options: Any) -> None:
        self._add("mixed", *args, **{"disposition": "attachment"} | options)


MIMEPart = EmailMessage


def _text_type(subtype: str = "plain") -> str:
    return "text/" + subtype


def _binary_type(maintype: str, subtype: str) -> str:
    return f"{maintype}/{subtype}"
