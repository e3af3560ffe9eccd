"""re.Scanner, a tokenizer made from a list of patterns and what to do with each."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Scanner:
    """Splits text into tokens. An action is a token, None to skip, or a function of the scanner and the text."""

    __module__ = "re"

    def __init__(self, lexicon: Sequence[tuple[Any, Any]], flags: int = 0) -> None:
        self.lexicon = lexicon
        # Unlike re.compile, a scanner's classes cover ASCII only unless it is asked for more.
        if not flags & (re.UNICODE | re.LOCALE):
            flags |= re.ASCII
        self._rules = [(re.compile(phrase, flags).match, action) for phrase, action in lexicon]

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        """Return the tokens, and the rest of the text from where no rule consumes anything."""
        tokens: list[Any] = []
        position = 0
        while True:
            found, action = self._first_rule(string, position)
            if found is None or found.end() == position:
                return tokens, string[position:]
            position = found.end()
            if callable(action):
                self.match = found
                action = action(self, found[0])
            if action is not None:
                tokens.append(action)

    def _first_rule(self, string: Any, position: int) -> tuple[re.Match[Any] | None, Any]:
        for match, action in self._rules:
            if found := match(string, position):
                return found, action
        return None, None
