"""Regular expressions for Python's tokens, from which packages build scanners of their own."""

import re
import token
from tokenize import Comment, Exponent, Name, Number, Whitespace

__name__ = "tokenize"


def group(*choices: str) -> str:
    return f"({'|'.join(choices)})"


def any(*choices: str) -> str:
    return f"{group(*choices)}*"


def maybe(*choices: str) -> str:
    return f"{group(*choices)}?"


def _all_string_prefixes() -> set[str]:
    kinds = "bBfFtT"
    return {"", *kinds, *"rRuU"} | {pair for kind in kinds for raw in "rR" for pair in (kind + raw, raw + kind)}


def _rest_of(quote: str) -> str:
    """Match from after a string's opening quotes to after its closing ones."""
    plain, mark = rf"[^{quote[0]}\\]*", quote[0]
    interruption = r"\\." if quote == mark else rf"(?:\\.|{mark}(?!{mark * 2}))"
    return f"{plain}(?:{interruption}{plain})*{quote}"


def _first_line(quote: str) -> str:
    plain = rf"[^\n{quote}\\]*"
    return rf"{StringPrefix}{quote}{plain}(?:\\.{plain})*"


_DIGITS, _JOINT, _QUOTES = "[0-9](?:_?[0-9])*", r"\\\r?\n", ("'", '"', "'''", '"""')
tabsize = 8

Ignore = Whitespace + any(_JOINT + Whitespace) + maybe(Comment)
Hexnumber, Binnumber, Octnumber = (
    f"0[{letters}](?:_?[{digits}])+" for letters, digits in (("xX", "0-9a-fA-F"), ("bB", "01"), ("oO", "0-7"))
)
Decnumber = "(?:0(?:_?0)*|[1-9](?:_?[0-9])*)"
Pointfloat = group(rf"{_DIGITS}\.(?:{_DIGITS})?", rf"\.{_DIGITS}") + maybe(Exponent)
Expfloat = _DIGITS + Exponent

StringPrefix = group(*sorted(_all_string_prefixes()))
Single, Double, Single3, Double3 = map(_rest_of, _QUOTES)
Triple = group(*[StringPrefix + quote for quote in _QUOTES[2:]])
String = group(*[_first_line(quote) + quote for quote in _QUOTES[:2]])
ContStr = group(*[_first_line(quote) + group(quote, _JOINT) for quote in _QUOTES[:2]])
endpats = {prefix + quote: _rest_of(quote) for prefix in sorted(_all_string_prefixes()) for quote in _QUOTES}
triple_quoted = {opening for opening in endpats if opening.endswith(_QUOTES[2:])}
single_quoted = set(endpats) - triple_quoted

# In reverse order, an operator comes before those that it starts with.
Special = group(*[re.escape(operator) for operator in sorted(token.EXACT_TOKEN_TYPES, reverse=True)])
Funny = group(r"\r?\n", Special)
PlainToken = group(Number, Funny, String, Name)
Token = Ignore + PlainToken
PseudoExtras = group(_JOINT, r"\z", Comment, Triple)
PseudoToken = Whitespace + group(PseudoExtras, Number, Funny, ContStr, Name)
