"""The session's local time zone, which time.tzset chooses."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Native code reads this. None is UTC.
zone: Any = None


def _from_rule(rule: str) -> Any:
    """Make a zone of a POSIX rule such as EST5EDT,M3.2.0,M11.1.0, as a TZif file that has nothing else."""
    import io
    import re
    import struct
    from zoneinfo import ZoneInfo

    name = re.match("[A-Za-z]{3,}|", rule[:16])[0].encode() + b"\0"  # type: ignore[index]
    block = struct.pack(">4sc15x6IiBB", b"TZif", b"2", 0, 0, 0, 0, 1, len(name), 0, 0, 0) + name
    return ZoneInfo.from_file(io.BytesIO(block * 2 + b"\n%s\n" % rule.encode()))


def tzset() -> None:
    """Set local time from os.environ["TZ"], which is the name of a zone or a POSIX rule."""
    global zone
    import os
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    setting = os.environ.get("TZ", "").removeprefix(":").removeprefix("/usr/share/zoneinfo/")
    try:
        zone = ZoneInfo(setting) if setting else None
    except ZoneInfoNotFoundError, ValueError:
        zone = _from_rule(setting)
    year = int(365.25 * 24 * 3600)
    january = int(time.time()) // year * year
    standard, saving = time.localtime(january), time.localtime(january + year // 2)
    if standard.tm_gmtoff > saving.tm_gmtoff:
        standard, saving = saving, standard
    vars(time).update(timezone=-standard.tm_gmtoff, altzone=-saving.tm_gmtoff)
    vars(time).update(daylight=int(time.timezone != time.altzone), tzname=(standard.tm_zone, saving.tm_zone))
