"""The C locale, which is the only one in this sandbox."""

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LC_CTYPE, LC_NUMERIC, LC_TIME, LC_COLLATE, LC_MONETARY, LC_MESSAGES, LC_ALL = range(7)
CHAR_MAX = 127


class Error(Exception):
    """The locale is not available."""


def setlocale(category: int, locale: Any = None) -> builtins.str:
    if locale not in (None, "", "C", "POSIX", "C.UTF-8", "C.utf8", (None, None)):
        error = Error("unsupported locale setting")
        error.add_note("This sandbox has only the C locale. To group digits, use format(n, ',').")
        raise error
    return "C"


def getlocale(category: int = LC_CTYPE) -> tuple[None, None]:
    return None, None


def getdefaultlocale(envvars: Any = ()) -> tuple[None, None]:
    return getlocale()


def getpreferredencoding(do_setlocale: bool = True) -> builtins.str:
    return "utf-8"


def getencoding() -> builtins.str:
    return "UTF-8"


def localeconv() -> dict[builtins.str, Any]:
    texts = "int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign"
    numbers = "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space"
    return {
        **dict.fromkeys(texts.split(), ""),
        **dict.fromkeys([*numbers.split(), "p_sign_posn", "n_sign_posn"], CHAR_MAX),
        **{"decimal_point": ".", "thousands_sep": "", "grouping": [], "mon_grouping": []},
    }


def format_string(f: builtins.str, val: Any, grouping: bool = False, monetary: bool = False) -> builtins.str:
    return f % val


def currency(val: Any, symbol: bool = True, grouping: bool = False, international: bool = False) -> builtins.str:
    raise ValueError("Currency formatting is not possible using the 'C' locale.")


def atof(string: builtins.str, func: Any = float) -> Any:
    return func(string)


def atoi(string: builtins.str) -> int:
    return int(string)


def strxfrm(string: builtins.str, /) -> builtins.str:
    return string


def strcoll(os1: builtins.str, os2: builtins.str, /) -> int:
    return (os1 > os2) - (os1 < os2)


def str(val: float) -> builtins.str:
    return f"{val:.12g}"
