"""A tolerant, event-driven parser of HTML."""

import re

from _html import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTMLParser"]

_SPACE = "\t\n\r\f "
_tag_name = re.compile(rf"[^{_SPACE}/>]*").match
# A quoted value that is not closed runs to the end, so that its tag counts as unfinished.
_attribute = re.compile(
    rf"""[{_SPACE}/]*+([^>][^{_SPACE}/>=]*)(?:[{_SPACE}]*(=)[{_SPACE}]*(?:"([^"]*)"?|'([^']*)'?|([^{_SPACE}>]*)))?"""
).match
_reference = re.compile(r"&(?:#([0-9]+|[xX][0-9a-fA-F]+)|([a-zA-Z][-.a-zA-Z0-9]*));?").match
_comment_end = re.compile(r"--!?>").search
_markup_or_reference = re.compile("[<&]").search

_UNFINISHED = -1


def _starts_name(character: str) -> bool:
    return character.isalpha() and character.isascii()


class HTMLParser:
    """Give it text with feed(); it calls the handle_ methods, which a subclass overrides."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "xmp", "iframe", "noembed", "noframes")
    RCDATA_CONTENT_ELEMENTS = ("textarea", "title")

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs, self.scripting = convert_charrefs, scripting
        self.reset()

    def reset(self) -> None:
        """Forget all text and start again."""
        self.rawdata, self.lasttag = "", "???"
        self.__tag_text: str | None = None
        # Lines are counted only on demand: __counted is how far, and __at is the start of the current event.
        self.__line, self.__column, self.__counted, self.__at = 1, 0, 0, 0
        self.clear_cdata_mode()

    def feed(self, data: str) -> None:
        """Parse more text. An unfinished construct at its end waits for the next call."""
        self.rawdata = self.rawdata + data
        self.__run(False)

    def close(self) -> None:
        """Parse what is left, as the end of the document."""
        self.__run(True)

    def getpos(self) -> tuple[int, int]:
        """Return the line and column of the current event."""
        passed, self.__counted = self.rawdata[self.__counted : self.__at], self.__at
        self.__line += passed.count("\n")
        self.__column = len(passed.rpartition("\n")[2]) + (0 if "\n" in passed else self.__column)
        return self.__line, self.__column

    lineno = property(lambda self: self.getpos()[0])
    offset = property(lambda self: self.getpos()[1])

    def get_starttag_text(self) -> str | None:
        """Return the source of the latest start tag."""
        return self.__tag_text

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Treat all up to an element's end tag as text."""
        self.cdata_elem: str | None = elem.lower()
        self.__escapable = escapable
        end = r"\Z." if self.cdata_elem == "plaintext" else rf"</{re.escape(elem)}[{_SPACE}/>]"
        self.__raw_end = re.compile(end + "|&" * (escapable and not self.convert_charrefs), re.I | re.A).search

    def clear_cdata_mode(self) -> None:
        self.cdata_elem, self.__escapable = None, True

    def __text_end(self, text: str, at: int, last: bool) -> int:
        if self.cdata_elem or not self.convert_charrefs:
            found = (self.__raw_end if self.cdata_elem else _markup_or_reference)(text, at)
            return found.start() if found else at if self.cdata_elem and not last else len(text)
        if (end := text.find("<", at)) >= 0:
            return end
        _, ampersand, tail = text[max(at, len(text) - 34) :].rpartition("&")
        cut_short = ampersand and not any(c == ";" or c.isspace() for c in tail)
        return at if cut_short and not last else len(text)

    def __run(self, last: bool) -> None:
        text, at = self.rawdata, 0
        while at < len(text):
            self.__at = at
            end = self.__text_end(text, at, last)
            if end > at:
                data = text[at:end]
                if "&" in data and self.convert_charrefs and self.__escapable:
                    data = resolve(data, False)
                self.handle_data(data)
            elif self.cdata_elem and not self.__raw_end(text, at):
                break
            elif text[at] == "<":
                end = self.__markup(text, at, last)
            elif not self.convert_charrefs:
                end = self.__reference(text, at, last)
            if end <= at:
                break
            at = end
        self.__at = at
        self.getpos()
        self.rawdata, self.__counted, self.__at = text[at:], 0, 0

    def __reference(self, text: str, at: int, last: bool) -> int:
        found = _reference(text, at)
        unfinished = found.end() == len(text) and text[-1] != ";" if found else text[at : at + 4] in "&#x &#X"
        if unfinished and not last:
            return _UNFINISHED
        if not found:
            plain = "&#" if text.startswith("&#", at) else "&"
            self.handle_data(plain)
            return at + len(plain)
        if found[1]:
            self.handle_charref(found[1])
        else:
            self.handle_entityref(found[2])
        return found.end()

    def __markup(self, text: str, at: int, last: bool) -> int:
        """Handle what starts with <, and return where it ends."""
        second = text[at + 1 : at + 2]
        if _starts_name(second):
            return self.__tag(text, at, at + 1, last)
        if second == "/" and _starts_name(text[at + 2 : at + 3]):
            return self.__tag(text, at, at + 2, last)
        if text.startswith("</>", at):
            return at + 3
        if text.startswith("<!--", at):
            return self.__comment(text, at + 4, last)
        if at + 1 + (second == "/") == len(text):
            if last:
                self.handle_data(text[at:])
            return len(text) if last else _UNFINISHED
        if second not in "/!?":
            self.handle_data("<")
            return at + 1
        handler: Any = self.handle_pi if second == "?" else self.handle_comment
        start, closer = at + 2, ">"
        if text.startswith("<![CDATA[", at):
            handler, start, closer = self.unknown_decl, at + 3, "]]>"
        elif text[at : at + 9].lower() == "<!doctype":
            handler = self.handle_decl
        content_end = text.find(closer, start)
        if content_end < 0 and not last:
            return _UNFINISHED
        handler(text[start:] if content_end < 0 else text[start:content_end])
        return len(text) if content_end < 0 else content_end + len(closer)

    def __comment(self, text: str, start: int, last: bool) -> int:
        if text.startswith((">", "->"), start):
            content, end = "", text.index(">", start) + 1
        elif found := _comment_end(text, start):
            content, end = text[start : found.start()], found.end()
        elif last:
            content, end = re.sub(r"(?:--!|--?)\Z", "", text[start:]), len(text)
        else:
            return _UNFINISHED
        self.handle_comment(content)
        return end

    def __tag(self, text: str, at: int, name_start: int, last: bool) -> int:
        name: Any = _tag_name(text, name_start)
        tag, inside, attributes = name[0].lower(), name.end(), []
        while found := _attribute(text, inside):
            key, equals, double, single, bare = found.groups()
            value = equals and (double or single or bare or "")
            attributes.append((key.lower(), resolve(value, True) if value and "&" in value else value))
            inside = found.end()
        end = text.find(">", inside) + 1
        if not end:
            return len(text) if last else _UNFINISHED
        if name_start == at + 2:
            self.handle_endtag(tag)
            self.clear_cdata_mode()
            return end
        self.__tag_text, self.lasttag = text[at:end], tag
        if text.endswith("/>", inside, end):
            self.handle_startendtag(tag, attributes)
            return end
        self.handle_starttag(tag, attributes)
        if tag in self.CDATA_CONTENT_ELEMENTS or tag == "plaintext" or tag == "noscript" and self.scripting:
            self.set_cdata_mode(tag)
        elif tag in self.RCDATA_CONTENT_ELEMENTS:
            self.set_cdata_mode(tag, escapable=True)
        return end

    def handle_startendtag(self, tag: str, attrs: Any) -> None:
        """Called for <tag/>; by default, as a start tag and an end tag."""
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        """Called with a start tag's name, in lower case, and its (name, value) pairs."""

    def handle_endtag(self, tag: str) -> None:
        """Called with an end tag's name."""

    def handle_data(self, data: str) -> None:
        """Called with text."""

    def handle_charref(self, name: str) -> None:
        """Called for &#NAME; unless convert_charrefs is set."""

    def handle_entityref(self, name: str) -> None:
        """Called for &NAME; unless convert_charrefs is set."""

    def handle_comment(self, data: str) -> None:
        """Called for <!--DATA-->."""

    def handle_decl(self, decl: str) -> None:
        """Called for <!DOCTYPE ...>."""

    def handle_pi(self, data: str) -> None:
        """Called for <?DATA>."""

    def unknown_decl(self, data: str) -> None:
        """Called for <![CDATA[...]]>."""
