# expect: finishes
import json
rows = [{"id": n, "title": f"document {n}", "tags": ["a", "b"]} for n in range(60_000)]
for _ in range(2):
    rows = json.loads(json.dumps(rows))
print(len(rows), rows[-1])
