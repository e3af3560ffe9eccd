"""Write messages to files."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BytesGenerator", "Generator"]


class Generator:
    """Writes text."""

    def __init__(
        self, outfp: Any, mangle_from_: Any = None, maxheaderlen: int | None = None, *, policy: Any = None
    ) -> None:
        self._fp, self.maxheaderlen, self.policy = outfp, maxheaderlen, policy
        self._mangle_from_ = getattr(policy, "mangle_from_", True) if mangle_from_ is None else mangle_from_

    def write(self, s: str) -> None:
        self._fp.write(s)

    def clone(self, fp: Any) -> Any:
        return type(self)(fp, self._mangle_from_, None, policy=self.policy)

    def flatten(self, msg: Any, unixfrom: bool = False, linesep: str | None = None) -> None:
        policy = self.policy or msg.policy
        width = policy.max_line_length if self.maxheaderlen is None else self.maxheaderlen
        policy = policy.clone(linesep=linesep or policy.linesep, max_line_length=width)
        if unixfrom:
            self.write(msg._envelope(policy))
        text = msg._written(policy, not isinstance(self, BytesGenerator))
        self.write(re.sub(r"(?m)^From ", ">From ", text) if self._mangle_from_ else text)


class BytesGenerator(Generator):
    """Writes bytes."""

    def write(self, s: str) -> None:
        self._fp.write(s.encode("utf-8", "surrogateescape"))
