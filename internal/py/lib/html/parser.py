"""A tolerant, event-driven parser of HTML.

Packages such as Markdown override the parse_ methods and replace the patterns below, so both have CPython's names
and meanings, and the patterns are looked up at each use. A parse_ method returns where its construct ends, or -1.
The loop is in Go. It reads whole tags itself for as long as the patterns and methods for them are the ones here.
"""

import re
from html import unescape

from _html import advance, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTMLParser"]

_SPACE = "\t\n\r\f "
_GAP = rf"(?:[{_SPACE}]|/(?!>))*"
_KEY = rf"""(?<=[{_SPACE}/"'])[^{_SPACE}/>][^{_SPACE}/>=]*"""
_EQUALS = rf"[{_SPACE}]*=[{_SPACE}]*"
_VALUE = rf""""[^"]*"|'[^']*'|(?!["'])[^{_SPACE}>]*"""

interesting_normal = re.compile("[<&]")
starttagopen = re.compile("<[A-Za-z]")
tagfind_tolerant = re.compile(rf"([A-Za-z][^{_SPACE}/>]*){_GAP}")
attrfind_tolerant = re.compile(rf"({_KEY})({_EQUALS}({_VALUE}))?{_GAP}")
locatetagend = re.compile(rf"[A-Za-z][^{_SPACE}/>]*[{_SPACE}/]*(?:{_KEY}(?:{_EQUALS}(?:{_VALUE}))?[{_SPACE}/]*)*>?")
endtagopen = re.compile("</[A-Za-z]")
piclose = endendtag = re.compile(">")
commentclose = re.compile("--!?>")
# A reference is matched with the character after it, which belongs to it only if it is a semicolon.
entityref = re.compile("&([A-Za-z][A-Za-z0-9.-]*)[^A-Za-z0-9]")
charref = re.compile("&#([0-9]+|[Xx][0-9A-Fa-f]+)[^0-9A-Fa-f]")
incomplete = re.compile("&[A-Za-z#]")
incomplete_charref = re.compile("&#([0-9]|[Xx][0-9A-Fa-f])")

_UNFINISHED = -1


def _tag_patterns() -> tuple[Any, ...]:
    return starttagopen, endtagopen, tagfind_tolerant, attrfind_tolerant, locatetagend


_OWN_PATTERNS, _OWN_UNESCAPE = _tag_patterns(), unescape


class HTMLParser:
    """Give it text with feed(); it calls the handle_ methods, which a subclass overrides."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "xmp", "iframe", "noembed", "noframes")
    RCDATA_CONTENT_ELEMENTS = ("textarea", "title")
    scripting = False

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs, self.scripting = convert_charrefs, scripting
        self.reset()

    def reset(self) -> None:
        """Forget all text and start again."""
        self.rawdata, self.lasttag, self.lineno, self.offset = "", "???", 1, 0
        self.__tag_text: str | None = None
        self._support_cdata = True
        HTMLParser.clear_cdata_mode(self)

    def feed(self, data: str) -> None:
        """Parse more text. An unfinished construct at its end waits for the next call."""
        self.rawdata = self.rawdata + data
        self.goahead(False)

    def close(self) -> None:
        """Parse what is left, as the end of the document."""
        self.goahead(True)

    def getpos(self) -> tuple[int, int]:
        """Return the line and column of the current event."""
        return self.lineno, self.offset

    def updatepos(self, i: int, j: int) -> int:
        """Move the position over rawdata[i:j]."""
        if (last_break := self.rawdata.rfind("\n", i, j)) >= 0:
            self.lineno, self.offset = self.lineno + self.rawdata.count("\n", i, j), j - last_break - 1
        elif j > i:
            self.offset += j - i
        return j

    def get_starttag_text(self) -> str | None:
        """Return the source of the latest start tag."""
        return self.__tag_text

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Treat all up to an element's end tag as text."""
        self.cdata_elem: str | None = elem.lower()
        self._escapable = escapable
        end = r"\Z" if self.cdata_elem == "plaintext" else rf"</{re.escape(elem)}[{_SPACE}/>]"
        self.interesting = re.compile(end + "|&" * (escapable and not self.convert_charrefs), re.I | re.A)

    def clear_cdata_mode(self) -> None:
        self.cdata_elem, self._escapable, self.interesting = None, True, interesting_normal

    def _set_support_cdata(self, flag: bool = True) -> None:
        self._support_cdata = flag

    def __text_end(self, text: str, at: int, last: bool) -> int:
        if self.cdata_elem or not self.convert_charrefs:
            found = self.interesting.search(text, at)
            return found.start() if found else _UNFINISHED if self.cdata_elem and not last else len(text)
        # Go has found no more markup.
        _, ampersand, tail = text[max(at, len(text) - 34) :].rpartition("&")
        cut_short = ampersand and not any(c == ";" or c in _SPACE for c in tail)
        return _UNFINISHED if cut_short and not last else len(text)

    def goahead(self, end: Any) -> None:
        """Handle as much of rawdata as can be. If end is true, that is all of it."""
        text = self.rawdata
        methods = _OWN_METHODS if _tag_patterns() == _OWN_PATTERNS else None
        self.rawdata = text[advance(self, text, end, methods, None if unescape is _OWN_UNESCAPE else unescape) :]

    def __construct(self, text: str, at: int, last: bool) -> int:
        if text[at] != "<":
            return _UNFINISHED if self.convert_charrefs else self.__reference(text, at, last)
        stop = self.__markup(text, at)
        return self.__cut_off(text, at) if stop < 0 and last else stop

    def __reference(self, text: str, at: int, last: bool) -> int:
        if text.startswith("&#", at):
            opener, whole, begun, handler = "&#", charref, incomplete_charref, self.handle_charref
        else:
            opener, whole, begun, handler = "&", entityref, incomplete, self.handle_entityref
        start = at + len(opener)
        if found := whole.match(text, at):
            handler(text[start : found.end() - 1])
            return found.end() - (not found[0].endswith(";"))
        is_begun = begun.match(text, at)
        if not is_begun and len(text) - start >= len(opener):
            self.handle_data(opener)
            return start
        if not last:
            return _UNFINISHED
        handler(text[start:]) if is_begun else self.handle_data(text[at:])
        return len(text)

    def __markup(self, text: str, at: int) -> int:
        if starttagopen.match(text, at):
            return self.parse_starttag(at)
        match text[at + 1 : at + 2]:
            case "/":
                return self.parse_endtag(at)
            case "!":
                return self.parse_comment(at) if text.startswith("<!--", at) else self.parse_html_declaration(at)
            case "?":
                return self.parse_pi(at)
            case "":
                return _UNFINISHED
        self.handle_data("<")
        return at + 1

    def __cut_off(self, text: str, at: int) -> int:
        """Handle markup in which the document ends. Of a tag, nothing is reported."""
        rest = text[at:]
        if rest in ("<", "</"):
            self.handle_data(rest)
        elif rest.startswith("<!--"):
            self.handle_comment(re.sub(r"(?:--!|--?)\Z", "", rest[4:]))
        elif rest.startswith("<![CDATA[") and self._support_cdata:
            self.unknown_decl(rest[3:])
        elif rest[:9].lower() == "<!doctype":
            self.handle_decl(rest[2:])
        elif not (starttagopen.match(rest) or endtagopen.match(rest)):
            (self.handle_pi if rest[1] == "?" else self.handle_comment)(rest[2:])
        return len(text)

    def __up_to(self, closer: str, start: int, handler: Any) -> int:
        if (end := self.rawdata.find(closer, start)) < 0:
            return _UNFINISHED
        if handler:
            handler(self.rawdata[start:end])
        return end + len(closer)

    def parse_html_declaration(self, i: int) -> int:
        opening = self.rawdata[i : i + 9]
        if opening.startswith("<!--"):
            return self.parse_comment(i)
        if opening == "<![CDATA[" and self._support_cdata:
            return self.__up_to("]]>", i + 3, self.unknown_decl)
        if opening.lower() == "<!doctype":
            return self.__up_to(">", i + 2, self.handle_decl)
        return self.parse_bogus_comment(i)

    def parse_bogus_comment(self, i: int, report: Any = True) -> int:
        return self.__up_to(">", i + 2, report and self.handle_comment)

    def parse_comment(self, i: int, report: Any = True) -> int:
        text, start = self.rawdata, i + len("<!--")
        if text.startswith((">", "->"), start):
            content, end = "", text.index(">", start) + 1
        elif found := commentclose.search(text, start):
            content, end = text[start : found.start()], found.end()
        else:
            return _UNFINISHED
        if report:
            self.handle_comment(content)
        return end

    def parse_pi(self, i: int) -> int:
        if not (found := piclose.search(self.rawdata, i + 2)):
            return _UNFINISHED
        self.handle_pi(self.rawdata[i + 2 : found.start()])
        return found.end()

    def __tag_end(self, name_start: int) -> int:
        found: Any = locatetagend.match(self.rawdata, name_start)
        return found.end() if self.rawdata[found.end() - 1] == ">" else _UNFINISHED

    def check_for_whole_start_tag(self, i: int) -> int:
        return self.__tag_end(i + 1)

    def parse_endtag(self, i: int) -> int:
        text = self.rawdata
        if text.find(">", i) < 0:
            return _UNFINISHED
        if not endtagopen.match(text, i):
            return i + 3 if text.startswith("</>", i) else self.parse_bogus_comment(i)
        if (end := self.__tag_end(i + 2)) >= 0:
            name: Any = tagfind_tolerant.match(text, i + 2)
            self.handle_endtag(name[1].lower())
            self.clear_cdata_mode()
        return end

    def parse_starttag(self, i: int) -> int:
        text, self.__tag_text = self.rawdata, None
        if (end := self.check_for_whole_start_tag(i)) < 0:
            return end
        name: Any = tagfind_tolerant.match(text, i + 1)
        tag, inside, attributes = name[1].lower(), name.end(), []
        self.__tag_text, self.lasttag = text[i:end], tag
        while inside < end and (found := attrfind_tolerant.match(text, inside)):
            value, inside = found[3], found.end()
            if value and value[0] in "\"'":
                value = value[1:-1]
            attributes.append((found[1].lower(), resolve(value, True) if value and "&" in value else value))
        match text[inside:end].strip():
            case "/>":
                self.handle_startendtag(tag, attributes)
            case ">":
                self.handle_starttag(tag, attributes)
                self.__enter(tag)
            case _:
                self.handle_data(text[i:end])
        return end

    def __enter(self, tag: str) -> None:
        if tag in self.CDATA_CONTENT_ELEMENTS or tag == "plaintext" or tag == "noscript" and self.scripting:
            self.set_cdata_mode(tag)
        elif tag in self.RCDATA_CONTENT_ELEMENTS:
            self.set_cdata_mode(tag, escapable=True)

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


_OWN_METHODS = (
    HTMLParser.updatepos,
    HTMLParser.parse_starttag,
    HTMLParser.check_for_whole_start_tag,
    HTMLParser.parse_endtag,
)
