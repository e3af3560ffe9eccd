"""The dates and addresses in the headers of mail and HTTP messages (RFC 5322)."""

import re
import time
from datetime import UTC, datetime, timedelta, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = [
    *("format_datetime", "formatdate", "mktime_tz", "parsedate", "parsedate_to_datetime", "parsedate_tz"),
    *("formataddr", "getaddresses", "make_msgid", "parseaddr", "unquote"),
]

_MONTHS = "january february march april may june july august september october november december".split()
_ZONE_HOURS = {"ut": 0, "utc": 0, "gmt": 0, "z": 0, "ast": -4, "adt": -3, "est": -5, "edt": -4}
_ZONE_HOURS |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_DATE = r"""(?ix) \s* (?: [a-z]+,\s* | (?:mon|tue|wed|thu|fri|sat|sun)\s+ )?
    (?: (?P<day>\d+) [\s-]+ (?P<month>[a-z]+) | (?P<month_first>[a-z]+) \s+ (?P<day_second>\d+),? )
    (?: [\s-]+ (?P<year>\d+),? )?
    \s+ (?P<hour>\d+) [:.] (?P<minute>\d+) (?: [:.] (?P<second>\d+) )? ,?
    (?(year) (?: \s* (?P<zone>[^\s:.]\S*) )? | (?: \s+ (?P<zone_first>[a-z+-]\S*) )? \s+ (?P<year_last>\d+)
        (?: \s+ (?P<zone_last>\S+) )? )
    (?: \s | $ )"""
_TOKEN = r'(?s)"(?:[^"\\]|\\.)*"?|\((?:[^()\\]|\\.|\([^()]*\))*\)?|\[[^\]]*\]?|[<>@,:;)\]]|[^\s"()\[\]<>@,:;]+'
_NOBODY = "", ""


def _offset(zone: str) -> int | None:
    """Return seconds east of UTC, or None if the zone is unknown, which -0000 also means."""
    if zone.lower() in _ZONE_HOURS:
        return _ZONE_HOURS[zone.lower()] * 3600
    if not re.fullmatch(r"\+?\d+|-0*[1-9]\d*", zone):
        return None
    hours, minutes = divmod(abs(int(zone)), 100)
    return (hours * 3600 + minutes * 60) * (-1 if zone[0] == "-" else 1)


def _date_fields(text: str | None) -> tuple[tuple[Any, ...], int | None] | None:
    if not (found := re.match(_DATE, text or "")):
        return None
    name = (found["month"] or found["month_first"]).lower()
    month = next((number for number, full in enumerate(_MONTHS, 1) if name in (full, full[:3])), None)
    if month is None:
        return None
    year, day = int(found["year"] or found["year_last"]), int(found["day"] or found["day_second"])
    if year < 100:
        year += 1900 if year > 68 else 2000
    clock = (int(found[unit] or 0) for unit in ("hour", "minute", "second"))
    return (year, month, day, *clock), _offset(found["zone"] or found["zone_first"] or found["zone_last"] or "")


def parsedate_tz(data: str | None) -> tuple[int, ...] | None:
    """Return the nine fields of a time tuple and the offset in seconds, or None for what is not a date."""
    fields = _date_fields(data)
    return fields and (*fields[0], 0, 1, -1, fields[1] or 0)


def parsedate(data: str | None) -> tuple[int, ...] | None:
    """Return the nine fields of a time tuple, or None for what is not a date."""
    fields = parsedate_tz(data)
    return fields and fields[:9]


def parsedate_to_datetime(data: str) -> datetime:
    """Return a datetime, which is naive if the zone is missing or unknown."""
    if not (fields := _date_fields(data)):
        raise ValueError(f'Invalid date value or format "{data}"')
    moment, offset = fields
    return datetime(*moment).replace(tzinfo=None if offset is None else timezone(timedelta(seconds=offset)))


def mktime_tz(data: Any) -> float:
    """Return the timestamp of a result of parsedate_tz."""
    local = time.mktime((*data[:8], -1))
    return local if data[9] is None else int(local) - data[9]


def format_datetime(dt: datetime, usegmt: bool = False) -> str:
    if usegmt and dt.tzinfo != UTC:
        raise ValueError("usegmt option requires a UTC datetime")
    zone = "GMT" if usegmt else "-0000" if dt.tzinfo is None else f"{dt:%z}"
    return f"{dt:%a, %d %b} {dt.year:04} {dt:%H:%M:%S} {zone}"


def formatdate(timeval: float | None = None, localtime: bool = False, usegmt: bool = False) -> str:
    moment = datetime.fromtimestamp(time.time() if timeval is None else timeval, UTC)
    if localtime:
        moment = moment.astimezone()
    return format_datetime(moment if localtime or usegmt else moment.replace(tzinfo=None), usegmt and not localtime)


def localtime(dt: datetime | None = None) -> datetime:
    return (dt or datetime.now()).astimezone()


def make_msgid(idstring: str | None = None, domain: str | None = None) -> str:
    import os

    parts = int(time.time() * 100), os.getpid(), int.from_bytes(os.urandom(8)), idstring
    return f"<{'.'.join(str(part) for part in parts if part is not None)}@{domain or os.uname().nodename}>"


def quote(str: str) -> str:
    return re.sub(r'[\\"]', r"\\\g<0>", str)


def unquote(str: str) -> str:
    ends = str[:1] + str[1:][-1:]
    return re.sub(r'\\([\\"])', r"\1", str[1:-1]) if ends == '""' else str[1:-1] if ends == "<>" else str


def encode_rfc2231(s: str, charset: str | None = None, language: str | None = None) -> str:
    from urllib.parse import quote

    text = quote(s, safe="", encoding=charset or "ascii")
    return text if charset is language is None else f"{charset}'{language or ''}'{text}"


def decode_rfc2231(s: str) -> Any:
    return s.split("'", 2) if s.count("'") >= 2 else (None, None, s)


def collapse_rfc2231_value(value: Any, errors: str = "replace", fallback_charset: str = "us-ascii") -> str:
    if isinstance(value, str):
        return unquote(value)
    return value[2].encode("raw-unicode-escape").decode(value[0] or fallback_charset, errors)


def _sent_as(charset: str) -> str:
    """Return the charset in which mail carries text that is given in another."""
    names = {"euc_jp": "iso-2022-jp", "euc-jp": "iso-2022-jp", "shift_jis": "iso-2022-jp"}
    return (names | {"euc_kr": "euc-kr", "cp949": "ks_c_5601-1987"}).get(charset, charset)


def _encoded_word(text: str, charset: str, leeway: int = 0) -> str:
    """Return the form of RFC 2047: the one that the charset is used with, or base64 if shorter by more than leeway."""
    from base64 import b64encode

    charset = _sent_as(charset)
    data = text.encode(charset)
    quoted = re.sub(rb"[^\w!*+/ -]|_", lambda byte: b"=%02X" % byte[0][0], data).replace(b" ", b"_")
    packed = b64encode(data)
    is_latin = re.match(r"iso-8859-(?![5-8]$)|latin|windows-1252|(us-)?ascii", charset)
    is_shorter = len(packed) + leeway < len(quoted)
    packs = charset in ("iso-2022-jp", "gb2312", "big5", "koi8-r") or (is_shorter and not is_latin)
    form, body = ("b", packed) if packs else ("q", quoted)
    return f"=?{charset}?{form}?{body.decode()}?="


def formataddr(pair: tuple[str | None, str], charset: str = "utf-8") -> str:
    """Return a name and an address as a header has them."""
    name, address = pair
    address.encode("ascii")
    if not name:
        return address
    if not name.isascii():
        name = _encoded_word(name, charset.lower())
    elif re.search(r'[][\\()<>@,:;".]', name):
        name = f'"{quote(name)}"'
    return f"{name} <{address}>"


def _inside(token: str) -> str:
    """Return a token without the quotes or the parentheses around it."""
    closer = {'"': '"', "(": ")"}.get(token[0])
    return re.sub(r"(?s)\\(.)", r"\1", token[1:].removesuffix(closer)) if closer else token


def _address(words: list[str]) -> str:
    if words.count("@") > 1 or words[-1:] == ["@"]:
        return ""
    return re.sub(r" ?([@.]) ?", r"\1", " ".join(words))


def _mailbox(tokens: list[str]) -> tuple[str, str] | None:
    """Return the name and the address in the tokens between two commas, or None if they are malformed."""
    words = [token for token in tokens if token[0] != "("]
    comments = " ".join(_inside(token) for token in tokens if token[0] == "(")
    if "<" not in words:
        address = _address(words if "@" in words else words[:1])
        return (comments, address) if address else _NOBODY
    start = words.index("<")
    end = words.index(">", start) if ">" in words[start:] else len(words)
    if "@" in words[:start] or words[end + 1 :]:
        return None
    name = " ".join(map(_inside, words[:start]))
    if any(token[0] == "(" for token in tokens[: tokens.index("<")]):
        name += f" ({comments})"
    return name, _address(words[start + 1 : end])


def _mailboxes(text: str, strict: bool) -> Iterator[tuple[str, str] | None]:
    tokens: list[str] = []
    in_group = False
    for token in re.findall(_TOKEN, text):
        if token == ":" and "<" not in tokens:
            tokens, in_group = [], True
        elif token == "," or token == ";" and not (in_group or strict):
            yield _mailbox(tokens)
            tokens = []
        elif token == ";" and in_group:
            in_group = False
        elif strict and (token in (";", ")") or token[0] == "(" and token[-1] != ")"):
            yield None
        else:
            tokens.append(token)
    if tokens:
        yield _mailbox(tokens)


def getaddresses(fieldvalues: Iterable[Any], *, strict: bool = True) -> list[tuple[str, str]]:
    """Return the name and the address of everyone in some headers. If strict, one fault gives only ('', '')."""
    text = ", ".join(map(str, fieldvalues))
    found = list(_mailboxes(text, strict))
    if strict and (None in found or not found or text.rstrip().endswith(",")):
        return [_NOBODY]
    return [mailbox or _NOBODY for mailbox in found]


def parseaddr(addr: Any, *, strict: bool = True) -> tuple[str, str]:
    """Return the name and the address of one person, or ('', '')."""
    if isinstance(addr, list):
        addr = addr[0] if addr else ""
    found = list(_mailboxes(addr, strict)) if isinstance(addr, str) else []
    return _NOBODY if not found or strict and len(found) > 1 else found[0] or _NOBODY
