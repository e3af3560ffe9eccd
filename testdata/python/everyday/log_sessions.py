import re, datetime as dt, ipaddress, collections, heapq, bisect
from urllib.parse import urlsplit, parse_qs, unquote_plus

L = """10.0.0.1 - - [10/Oct/2023:13:55:36 -0700] "GET /a?x=1&x=2&q=a+b%21 HTTP/1.1" 200 2326 0.12
8.8.8.8 - bob [10/Oct/2023:14:05:01 +0000] "POST /api/v1/users/42 HTTP/1.1" 503 - 1.5
2001:db8::1 - - [11/Oct/2023:00:00:00 +0530] "GET /a HTTP/2" 404 12 0.003"""
P = re.compile(
    r"""(?P<ip>\S+)\ -\ (?P<user>\S+)\ \[(?P<ts>[^]]+)]\ "(?P<m>[A-Z]+)\ (?P<url>\S+)[^"]*"  # req
  \ (?P<st>\d{3})\ (?P<n>\d+|-)\ (?P<t>[\d.]+)""",
    re.X,
)
E = [m.groupdict() for m in map(P.match, L.splitlines())]
for e in E:
    t = dt.datetime.strptime(e["ts"], "%d/%b/%Y:%H:%M:%S %z")
    ip = ipaddress.ip_address(e["ip"])
    u = urlsplit(e["url"])
    print(
        t.astimezone(dt.UTC).isoformat(timespec="minutes"),
        ip.is_private,
        ip in ipaddress.ip_network("10.0.0.0/8"),
        parse_qs(u.query),
        re.sub(r"/\d+\b", "/{id}", u.path),
        t.isocalendar(),
        t.timetuple(),
        f"{t:%-d %B %Y, %-I:%M %p %Z}",
    )
print(
    collections.Counter(e["st"][0] + "xx" for e in E),
    heapq.nlargest(2, E, key=lambda e: float(e["t"]))[1]["ip"],
    P.groupindex,
    P.flags,
    P.search(L),
)
