from html.parser import HTMLParser
import html, urllib.parse as u


class T(HTMLParser):
    def __init__(s):
        super().__init__()
        s.rows, s.cell, s.links = [], None, []

    def handle_starttag(s, t, a):
        if t == "tr":
            s.rows.append([])
        elif t in ("td", "th"):
            s.cell = ""
        elif t == "a":
            s.links.append((u.urljoin("https://x.y/a/b", dict(a).get("href")), s.getpos()))

    def handle_data(s, d):
        if s.cell is not None:
            s.cell += d

    def handle_endtag(s, t):
        if t in ("td", "th"):
            s.rows[-1].append(s.cell.strip())
            s.cell = None


p = T()
p.feed(
    '<!doctype html><script>if(a<b){"</td>"}</script><TABLE><tr><th>A&nbsp;B</th><td><a href=../c?x=1&amp;y download>&euro;5 &lt; 6 < 7</a><br/></td></table>'
)
p.close()
print(
    p.rows,
    p.links,
    html.escape("<\"'>"),
    u.urlencode({"q": ["a b", "é"], "n": None}, doseq=True),
    u.urlparse("http://u:p@H.com:80/p;x?q#f")._replace(query="").geturl(),
)
