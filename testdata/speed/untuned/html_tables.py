# Pulls the rows and links out of a page, and writes them as Markdown.
from html.parser import HTMLParser

rows = "".join(
    f'<tr class="{"odd" if i % 2 else "even"}"><td><a href="/item/{i}?a=1&amp;b=2">Item {i}</a></td>'
    f"<td>{i * 37 % 1000 / 10:.2f}</td><td><b>Tom &amp; Co {i % 50}</b></td></tr>\n"
    for i in range(7000)
)

class Tables(HTMLParser):
    def __init__(self):
        super().__init__()
        self.rows, self.links, self.cell = [], [], None

    def handle_starttag(self, tag, attrs):
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.cell = []
        elif tag == "a":
            self.links.append(dict(attrs)["href"])

    def handle_endtag(self, tag):
        if tag == "td":
            self.rows[-1].append("".join(self.cell).strip())
            self.cell = None

    def handle_data(self, data):
        if self.cell is not None:
            self.cell.append(data)

parser = Tables()
parser.feed(f"<html><body><table>{rows}</table></body></html>")
widths = [max(len(row[i]) for row in parser.rows) for i in range(3)]
table = "\n".join("| " + " | ".join(cell.ljust(w) for cell, w in zip(row, widths)) + " |" for row in parser.rows)
print(len(table), parser.links[-1], round(sum(float(row[1]) for row in parser.rows), 1))
print(table[-90:])
