"""Translating messages by the catalogs in .mo files."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """NullTranslations GNUTranslations Catalog bindtextdomain find translation install textdomain dgettext
dngettext gettext ngettext pgettext dpgettext npgettext dnpgettext""".split()

_default_localedir = "/usr/share/locale"
_folders: dict[str, Any] = {}
_domain = "messages"
# C's binary operators, from the loosest to the tightest.
_LEVELS = ["||"], ["&&"], ["==", "!="], ["<", ">", "<=", ">="], ["+", "-"], ["*", "/", "%"]


def c2py(plural: str) -> Any:
    """Turn the C expression of a Plural-Forms header into a function of n."""
    import re

    if len(plural) > 1000:
        raise ValueError("plural form expression is too long")
    words = ["", *reversed(re.findall(r"[0-9]+|[<>=!]=|&&|\|\||\S", plural))]

    def take(*expected: str) -> str:
        word = words.pop() if words else ""
        if word not in expected and not ("n" in expected and word.isascii() and word.isdigit()):
            raise ValueError(f"unexpected token in plural form: {word}" if word else "unexpected end of plural form")
        return word

    def operand() -> str:
        word = take("n", "!", "(")
        if word == "(":
            inner = choice()
            take(")")
            return inner
        return f"(not {operand()})" if word == "!" else word if word == "n" else str(int(word))

    def binary(level: int) -> str:
        if level == len(_LEVELS):
            return operand()
        text = binary(level + 1)
        while words[-1] in _LEVELS[level]:
            sign = words.pop()
            text = f"({text} { {'||': 'or', '&&': 'and', '/': '//'}.get(sign, sign) } {binary(level + 1)})"
        return text

    def choice() -> str:
        condition = binary(0)
        if words[-1] != "?":
            return condition
        _, first, _, second = take("?"), choice(), take(":"), choice()
        return f"({first} if {condition} else {second})"

    expression = choice()
    take("")
    return eval(f"lambda n: int({expression})", {})


class NullTranslations:
    """Leaves messages as they are, unless a fallback knows them."""

    def __init__(self, fp: Any = None) -> None:
        self._info: dict[str, str] = {}
        self._charset: Any = None
        self._fallback: Any = None
        if fp is not None:
            self._parse(fp)

    def _parse(self, fp: Any) -> None:
        """Read a catalog."""

    def add_fallback(self, fallback: Any) -> None:
        if self._fallback:
            self._fallback.add_fallback(fallback)
        else:
            self._fallback = fallback

    def gettext(self, message: str) -> str:
        return self._fallback.gettext(message) if self._fallback else message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self._fallback.ngettext(msgid1, msgid2, n) if self._fallback else msgid1 if n == 1 else msgid2

    def pgettext(self, context: str, message: str) -> str:
        return self._fallback.pgettext(context, message) if self._fallback else message

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        return self._fallback.npgettext(context, msgid1, msgid2, n) if self._fallback else msgid1 if n == 1 else msgid2

    def info(self) -> dict[str, str]:
        return self._info

    def charset(self) -> str | None:
        return self._charset

    def install(self, names: Any = None) -> None:
        """Put _, and any other of the translating functions, into builtins."""
        import builtins

        wanted = [name for name in ("gettext", "ngettext", "pgettext", "npgettext") if name in (names or ())]
        vars(builtins).update({name: getattr(self, name) for name in wanted}, _=self.gettext)


class GNUTranslations(NullTranslations):
    """The catalog of a .mo file."""

    LE_MAGIC, BE_MAGIC = 0x950412DE, 0xDE120495
    CONTEXT, VERSIONS = "%s\x04%s", (0, 1)

    def _parse(self, fp: Any) -> None:
        from struct import unpack_from

        data, name = fp.read(), getattr(fp, "name", "")
        order = {self.LE_MAGIC: "<", self.BE_MAGIC: ">"}.get(int.from_bytes(data[:4], "little"))
        if order is None:
            raise OSError(0, "Bad magic number", name)
        revision, count, originals, translations = unpack_from(order + "4I", data, 4)
        if revision >> 16 not in self.VERSIONS:
            raise OSError(0, f"Bad version number {revision >> 16}", name)

        def text(table: int, index: int) -> bytes:
            size, start = unpack_from(order + "2I", data, table + 8 * index)
            if start + size >= len(data):
                raise OSError(0, "File is corrupt", name)
            return data[start : start + size]

        entries = {text(originals, index): text(translations, index) for index in range(count)}
        self._read_header(entries.get(b"", b""))
        self._catalog: dict[Any, str] = {}
        for raw_key, raw_value in entries.items():
            key, value = (raw.decode(self._charset or "ascii") for raw in (raw_key, raw_value))
            singular, has_plural, _ = key.partition("\0")
            forms = {(singular, i): form for i, form in enumerate(value.split("\0"))}
            self._catalog.update(forms if has_plural else {key: value})

    def _read_header(self, header: bytes) -> None:
        field = None
        for line in filter(None, map(str.strip, header.decode(errors="replace").split("\n"))):
            if ":" in line:
                field, value = line.split(":", 1)
                self._info[field := field.strip().lower()] = value.strip()
            elif field and not line.startswith("#-#"):
                self._info[field] += "\n" + line
        self._charset = self._info.get("content-type", "").partition("charset=")[2] or None
        self.plural = c2py(self._info.get("plural-forms", "").partition("plural=")[2].partition(";")[0] or "n != 1")

    def _singular(self, key: str) -> str | None:
        return self._catalog.get(key, self._catalog.get((key, self.plural(1))))

    def gettext(self, message: str) -> str:
        found = self._singular(message)
        return super().gettext(message) if found is None else found

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        found = self._catalog.get((msgid1, self.plural(n)))
        return super().ngettext(msgid1, msgid2, n) if found is None else found

    def pgettext(self, context: str, message: str) -> str:
        found = self._singular(self.CONTEXT % (context, message))
        return super().pgettext(context, message) if found is None else found

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        found = self._catalog.get((self.CONTEXT % (context, msgid1), self.plural(n)))
        return super().npgettext(context, msgid1, msgid2, n) if found is None else found


def _expand_lang(name: str) -> list[str]:
    """Return the forms of language_TERRITORY.codeset@modifier, the fullest first."""
    tails = [""]
    for mark in "@._":
        name, found, part = name.partition(mark)
        if found:
            tails = [start + tail for tail in tails for start in (mark + part, "")]
    return [name + tail for tail in tails]


def find(domain: str, localedir: Any = None, languages: Any = None, all: bool = False) -> Any:
    """Return the path of the best catalog or None, or with all the paths of every one."""
    if languages is None:
        settings = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        languages = next(filter(None, settings), "C").split(":")
    names = [*dict.fromkeys(form for language in languages for form in _expand_lang(language)), "C"]
    folder = localedir or _default_localedir
    paths = [os.path.join(folder, name, "LC_MESSAGES", domain + ".mo") for name in names[: names.index("C")]]
    found = list(filter(os.path.exists, paths))
    return found if all else next(iter(found), None)


_loaded: dict[Any, Any] = {}


def translation(
    domain: str, localedir: Any = None, languages: Any = None, class_: Any = None, fallback: bool = False
) -> Any:
    """Return the best catalog, with the others as its fallbacks."""
    catalogs = []
    for path in find(domain, localedir, languages, all=True):
        from copy import copy

        key = class_, os.path.abspath(path)
        if key not in _loaded:
            with open(path, "rb") as file:
                _loaded[key] = (class_ or GNUTranslations)(file)
        catalogs.append(copy(_loaded[key]))
    if not catalogs and not fallback:
        raise FileNotFoundError(2, "No translation file found for domain", domain)
    for other in catalogs[1:]:
        catalogs[0].add_fallback(other)
    return catalogs[0] if catalogs else NullTranslations()


Catalog = translation


def install(domain: str, localedir: Any = None, *, names: Any = None) -> None:
    translation(domain, localedir, fallback=True).install(names)


def textdomain(domain: str | None = None) -> str:
    global _domain
    _domain = _domain if domain is None else domain
    return _domain


def bindtextdomain(domain: str, localedir: Any = None) -> Any:
    if localedir is not None:
        _folders[domain] = localedir
    return _folders.get(domain, _default_localedir)


def _catalog_of(domain: str) -> Any:
    return translation(domain, _folders.get(domain), fallback=True)


def dgettext(domain: str, message: str) -> str:
    return _catalog_of(domain).gettext(message)


def dngettext(domain: str, msgid1: str, msgid2: str, n: int) -> str:
    return _catalog_of(domain).ngettext(msgid1, msgid2, n)


def dpgettext(domain: str, context: str, message: str) -> str:
    return _catalog_of(domain).pgettext(context, message)


def dnpgettext(domain: str, context: str, msgid1: str, msgid2: str, n: int) -> str:
    return _catalog_of(domain).npgettext(context, msgid1, msgid2, n)


def gettext(message: str) -> str:
    return dgettext(_domain, message)


def ngettext(msgid1: str, msgid2: str, n: int) -> str:
    return dngettext(_domain, msgid1, msgid2, n)


def pgettext(context: str, message: str) -> str:
    return dpgettext(_domain, context, message)


def npgettext(context: str, msgid1: str, msgid2: str, n: int) -> str:
    return dnpgettext(_domain, context, msgid1, msgid2, n)
