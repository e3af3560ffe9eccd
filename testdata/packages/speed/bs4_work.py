import bs4

page = "".join(f'<div class="row r{n % 5}"><a href="/p/{n}">Item {n}</a><p>Text &amp; more</p></div>' for n in range(1500))
soup = bs4.BeautifulSoup(page, "html.parser")
assert len(soup.select("div.r1 > a")) == 300 and len(soup.find_all("p")) == 1500
str(soup)
