"""The tables of RFC 3454. Those that come from Unicode's data use the interpreter's version of it, and not 3.2."""

import unicodedata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _ranges(text: str) -> Any:
    spans = [[int(number, 16) for number in entry.split("-")] for entry in text.split()]
    return lambda code: any(span[0] <= ord(code) <= span[-1] for span in spans)


in_table_b1 = _ranges("AD 34F 1806 180B-180D 200B-200D 2060 FE00-FE0F FEFF")
in_table_c11 = _ranges("20")
in_table_c12 = _ranges("A0 1680 2000-200B 202F 205F 3000")
in_table_c21 = _ranges("0-1F 7F")
in_table_c22 = _ranges("80-9F 6DD 70F 180E 200C-200D 2028-2029 2060-2063 206A-206F FEFF FFF9-FFFC 1D173-1D17A")
in_table_c3 = _ranges("E000-F8FF F0000-FFFFD 100000-10FFFD")
in_table_c5 = _ranges("D800-DFFF")
in_table_c6 = _ranges("FFF9-FFFD")
in_table_c7 = _ranges("2FF0-2FFB")
in_table_c8 = _ranges("340-341 200E-200F 202A-202E 206A-206F")
in_table_c9 = _ranges("E0001 E0020-E007F")


def in_table_a1(code: str) -> bool:
    return unicodedata.category(code) == "Cn" and not in_table_c4(code)


def in_table_c11_c12(code: str) -> bool:
    return in_table_c11(code) or in_table_c12(code)


def in_table_c21_c22(code: str) -> bool:
    return in_table_c21(code) or in_table_c22(code)


def in_table_c4(code: str) -> bool:
    return 0xFDD0 <= ord(code) <= 0xFDEF or ord(code) & 0xFFFE == 0xFFFE


def in_table_d1(code: str) -> bool:
    return unicodedata.bidirectional(code) in ("R", "AL")


def in_table_d2(code: str) -> bool:
    return unicodedata.bidirectional(code) == "L"


def map_table_b3(code: str) -> str:
    return code.casefold()


def map_table_b2(a: str) -> str:
    """Fold a character's case so that normalising the result leaves nothing more to fold."""
    once = unicodedata.normalize("NFKC", a.casefold())
    twice = unicodedata.normalize("NFKC", once.casefold())
    return a.casefold() if once == twice else twice
