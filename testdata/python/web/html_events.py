import html, html.entities as E
from html.parser import HTMLParser
print(html.escape("<a href='x'>&\""), html.escape("'", False), ascii(html.unescape("&amp;&lt &notit; &notin; &#65&#x41; &#0;&#128;&#129;&#1;&#xD800;&#x110000;&#xffff;&#; &x; &acE; & &ampamp")))
print(len(E.html5), E.name2codepoint["eacute"], E.codepoint2name[38], E.entitydefs["lt"], all(html.unescape("&" + k) == v for k, v in E.html5.items()))
class Log(HTMLParser):
    def reset(self): super().reset(); self.log = []
for name in "handle_starttag handle_endtag handle_startendtag handle_data handle_charref handle_entityref handle_comment handle_decl handle_pi unknown_decl".split():
    setattr(Log, name, lambda self, *a, name=name: self.log.append((name[7:], *a, self.getpos())))
for text in ['<!DOCTYPE html><A Href="x&amp;y&copy=1&lt" b c=\'\' d=e/ f = "g"h>t &amp; &#65;\nu</a ><br/><br / ><img src=x />', "<script>if (a<b && c) '</p>&amp;'</SCRIPT>x<title>a<b>&lt;</title><style></style>",
             "a < b <3 <> </> </ x> <!x> <?pi?> <![CDATA[a>b]]><!-- c -- d --!><![if x]>", "<a b='c", "<!-- open--", "x<", "x</", "<a", "<script>open", "<a =b ==c d==e/f>", "AT&T & x &#x; &#9;", "<!DOC", "</a b='>'>z", "<plaintext><b></plaintext>"]:
    for convert in True, False:
        p = Log(convert_charrefs=convert); p.feed(text); p.close(); print(p.log, p.get_starttag_text())
p = Log()
for piece in ["<a hr", 'ef="x">a &a', "mp; b</", "a><!-", "- c -->"]: p.feed(piece)
p.close(); print(p.log)
