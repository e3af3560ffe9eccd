from urllib.parse import *
def attempt(f, *a, **k):
    try: print(repr(f(*a, **k)))
    except Exception as e: print(type(e).__name__, e)
for url in ["HTTP://U:p@Ex.COM:80/a;b/c;d?q=1#f", " //h/p\t", "mailto:a@b", "a.b:80/x", "1a:b", "", "file:///x", "x:////y", "http://h:x", "http://h:99999", "http://[x", "http://a[::1]", "http://ex℀mple/", b"ftp://u@h/p;t", None, "?#", "http:a", 3]:
    attempt(lambda: ((p := urlparse(url)), urlsplit(url), p.geturl(), p.username, p.password, p.hostname, urldefrag(url), p.port))
for base in ["http://a/b/c/d;p?q#z", "http://a", "http://a//b/", "a/b", "a", "/", "mailto:x", "file:///a/b", "s3://b/k/"]:
    print([urljoin(base, r) for r in "g ./g g/ /g //g ?y g?y #s . .. ../g ../../../g /../g g/./h g//h http:g https://o/../x ? # ;x".split() + [""]])
print(urlparse("a", "http"), urlsplit("//a#b?c", allow_fragments=False), urlparse("http://a/b?c")._replace(query="").geturl(), urlsplit("a:b").encode(), urlunsplit(["http", "h", "p", None, None]), urlunparse(("", "", "p", "x", "", "f")))
print(quote("a b/é~+"), quote_plus("a b/é+"), quote(b"\xff:", safe=b":"), quote("é", encoding="latin-1"), unquote("%C3%A9é%zz%4%+1%ff"), unquote_plus("a+b%2B"), unquote_to_bytes("é%00"), unquote(b"%41"))
print(urlencode({"a": [1, 2], "b": None, b"c": "x y"}), urlencode([("a", (1, b"2")), ("b", "xy"), ("c", 3)], True), urlencode({"a": "/ "}, safe="/", quote_via=quote))
print(parse_qs("a=1&a=2&b=&c&&d=x+%79"), parse_qsl("a=1&b=&c&&=", True), parse_qsl(b"a=%ff;b=2", separator=";"), parse_qs(None))
attempt(quote, 1); attempt(quote, b"", encoding="x"); attempt(urlencode, "ab"); attempt(urlencode, 1); attempt(parse_qs, "a", strict_parsing=True); attempt(parse_qs, "a&b", max_num_fields=1); attempt(urljoin, "a", b"b"); attempt(unquote, None)
