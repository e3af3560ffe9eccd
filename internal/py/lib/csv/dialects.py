"""The classes that describe dialects. Scripts inherit from them and change their attributes."""

import csv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "csv"


class Dialect:
    """The options of a CSV format. A subclass must set all but escapechar and quotechar."""

    delimiter: Any = None
    quotechar: Any = None
    escapechar: Any = None
    doublequote: Any = None
    skipinitialspace: Any = None
    lineterminator: Any = None
    quoting: Any = None

    def __init__(self: Any) -> None:
        try:
            csv.reader((), self)
        except TypeError as fault:
            raise csv.Error(str(fault)) from None


def _comma_separated(name: str, lineterminator: str, quoting: int) -> Any:
    options = {"delimiter": ",", "quotechar": '"', "doublequote": True, "skipinitialspace": False}
    return type(name, (Dialect,), {**options, "lineterminator": lineterminator, "quoting": quoting})


excel = _comma_separated("excel", "\r\n", csv.QUOTE_MINIMAL)
excel_tab = type("excel_tab", (excel,), {"delimiter": "\t"})
unix_dialect = _comma_separated("unix_dialect", "\n", csv.QUOTE_ALL)
