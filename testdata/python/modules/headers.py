import mimetypes
from datetime import UTC, datetime, timedelta, timezone
from email import utils
from http import HTTPMethod, HTTPStatus
from pathlib import PurePosixPath


def attempt(function, *args, **kwargs):
    try:
        print(ascii(function(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


print([(name, status.value, status.phrase) for name, status in HTTPStatus.__members__.items()])
print(repr(HTTPStatus(404)), HTTPStatus.OK, HTTPStatus.OK == 200, 418 in HTTPStatus, list(HTTPMethod), HTTPMethod("GET") == "GET")
for status in map(HTTPStatus, (100, 204, 301, 429, 503)):
    print(status.is_informational, status.is_success, status.is_redirection, status.is_client_error, status.is_server_error)
attempt(HTTPStatus, 299)

for text in [
    "a@b.c", "Al <a@b.c>", '"Doe, J" <j@x.y>', "a@b.c (Al B)", "Doe, J <j@x.y>", "plain", "two words", "a@b@c", "<a@b>", "", "Al B. C <a@b.c>",
    "a@b <c@d>", "G: a@b, c@d;", "a@b,", "a@b; c@d", "Al (x) <a@b>", "Al <a@b", '"a b"@c', "a @ b.c", "@b", "a@", "Al a@b.c", "(x",
    "undisclosed-recipients:;", "a@b,,c@d", r'"Q \"R\"" <q+tag@r.s>', "José <j@x>, O'Neil <o@x>", "  Al\n  B <a@b.c> ", "Al <a@b> (work)", '"a@b" <a@b>',
]:
    print(ascii((text, utils.parseaddr(text), utils.getaddresses([text]))))
print(utils.getaddresses(["a@b, C <c@d>", "e@f"]), utils.parseaddr("a@b, c@d", strict=False))
for name in "", "Al", "é x", "日本語", 'a, "b"', "A. B", "José García López", "Zoë van der Long_Name":
    print(utils.formataddr((name, "a@b")))
print(utils.unquote('"a\\"b"'), utils.unquote("<a>"), utils.unquote('"'), utils.quote('a"\\'), utils.make_msgid("id", "x.y").endswith(".id@x.y>"))

for text in [
    "Mon, 20 Nov 1995 19:12:08 -0500", "20 Nov 95 19:12 EST", "Nov 20 1995 19:12:08", "Monday, 20-Nov-95 19:12:08 GMT", "Mon Nov 20 19:12:08 1995",
    "20 Nov 1995 19:12:08 -0000", "20 Nov 1995", "20 Nov 1995 19.12.08 XYZ", "20 November 1995 19:12:08+0100", "x", "", "Mon Nov 20 19:12:08 PST 1995",
    "20 Nov 1995 19:12:08 +05:30", "Tue,1 Jul 03 1:02:03 +0000 (UTC)", "31 Feb 2024 00:00:00 Z", "2024-01-02T03:04:05Z", "Wed Oct 10 20:19:24 +0000 2018",
    "1 Foo 2024 00:00", "Jan 5, 2024 10:00 PDT",
]:
    print(utils.parsedate(text), utils.parsedate_tz(text))
    attempt(utils.parsedate_to_datetime, text)
print(utils.mktime_tz(utils.parsedate_tz("20 Nov 1995 19:12:08 -0500")), utils.formatdate(0), utils.formatdate(1e9, usegmt=True), utils.formatdate(5, True))
for zone in None, UTC, timezone(timedelta(hours=-3.5)):
    attempt(utils.format_datetime, datetime(2024, 3, 5, 6, 7, tzinfo=zone))
    attempt(utils.format_datetime, datetime(2024, 3, 5, 6, 7, tzinfo=zone), usegmt=True)

# A new table, since CPython adds the host's to the module's.
table = mimetypes.MimeTypes()
print([sorted(kinds.items()) for kinds in table.types_map])
for name in "a.JSON", "a.tar.gz", "a.tgz", "a.gz", "a", ".png", "a.mid", "http://x/a.png?b=c.txt", "data:image/png;base64,AA", "data:,x", PurePosixPath("d.e/f.csv"):
    print(table.guess_type(name), table.guess_type(name, strict=False))
print(table.guess_extension("IMAGE/jpeg"), table.guess_all_extensions("text/html"), table.guess_extension("a/b"), table.guess_extension("image/jpg", False))
mimetypes.add_type("a/b", ".abx")
print(mimetypes.guess_file_type("x.abx"), mimetypes.guess_extension("a/b"), mimetypes.types_map[".pdf"])
