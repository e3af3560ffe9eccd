"""What urlopen returns."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class addinfourl:
    """A file with its URL, headers and status."""

    def __init__(self, fp: Any, headers: Any, url: str, code: int | None = None) -> None:
        self.fp, self.headers, self.url = fp, headers, url
        self.code = self.status = code

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("fp"), name)

    def __iter__(self) -> Any:
        return iter(self.fp)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        self.fp.close()

    def info(self) -> Any:
        return self.headers

    def geturl(self) -> str:
        return self.url

    def getcode(self) -> int | None:
        return self.code


addbase = addinfo = addclosehook = addinfourl
