# Splits an access log into visits, and reports the commonest paths through the site.
from collections import Counter, defaultdict
from urllib.parse import parse_qs, urlparse

state = 12345
def rand(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n

pages = ["/", "/search", "/item", "/cart", "/checkout", "/help"]
lines = []
for i in range(30000):
    page = pages[rand(len(pages))]
    lines.append(f"{i * 3 + rand(3)} user{rand(900)} https://shop.example{page}?ref=c{rand(12)}&q=term+{rand(5000)} {200 if rand(20) else 500}")

visits = defaultdict(list)
refs = Counter()
for line in lines:
    ts, user, url, status = line.split()
    parts = urlparse(url)
    refs[parse_qs(parts.query)["ref"][0]] += 1
    history = visits[user]
    if not history or int(ts) - history[-1][-1][0] > 3000:
        history.append([])
    history[-1].append((int(ts), parts.path, int(status)))

paths = Counter()
for history in visits.values():
    for visit in history:
        steps = [path for _, path, status in visit if status == 200]
        paths.update(zip(steps, steps[1:], steps[2:]))
print(sum(map(len, visits.values())), refs.most_common(2))
for path, n in paths.most_common(3):
    print(" > ".join(path), n)
