# Upgrade stored customer records through versioned migrations, keeping the originals for an audit.
import copy
import hashlib
import json
import pickle
import random
from collections import Counter
from datetime import datetime
from urllib.parse import urlparse

N = 4000
random.seed(108)
MIGRATIONS = {}

def migration(version):
    def register(func):
        MIGRATIONS[version] = func
        return func
    return register

@migration(1)
def split_name(record):
    last, first = record.pop("name").split(",")
    return {**record, "name": {"given": first.strip().title(), "family": last.strip().title()}}

@migration(2)
def group_contacts(record):
    record["contacts"] = [{"kind": "phone", "value": "".join(c for c in record.pop("phone") if c.isdigit())},
                          {"kind": "web", "value": urlparse(record.pop("site")).hostname.removeprefix("www.")}]
    return record

@migration(3)
def modern_fields(record):
    record["joined"] = datetime.strptime(record["joined"], "%m/%d/%y").date().isoformat()
    record["prefs"] = {"lang": "en", "mail": {"news": False}} | record["prefs"]
    record["tags"] = sorted({tag.strip().lower() for tag in record["tags"].split("|") if tag})
    return record

def legacy(i):
    return {"id": i, "version": 1, "name": random.choice(["NÚÑEZ, maría", "smith,john", "Ito, Ken", "o'neil, pat", "Cher"]),
            "phone": f"({200 + i % 700}) 555-{i % 10000:04}", "site": f"https://www.Shop{i % 900}.example/about?x={i}",
            "joined": "%d/%d/%02d" % (random.randint(1, 12), random.randint(1, 31), i % 24),
            "prefs": random.choice([{}, {"lang": "es"}, {"mail": {"news": True, "days": [1, 4]}}]),
            "tags": "|".join(random.choices(["VIP", "vip ", "Trial", "", "b2b"], k=3))}

store = {i: pickle.dumps(legacy(i)) for i in range(N)}
failures, changes, digest = Counter(), Counter(), hashlib.sha256()
for key, blob in store.items():
    original = pickle.loads(blob)
    record = copy.deepcopy(original)
    try:
        while step := MIGRATIONS.get(record["version"]):
            record = step(record) | {"version": record["version"] + 1}
    except ValueError:
        failures[step.__name__] += 1
        continue
    changes.update(field for field in original.keys() | record.keys() if original.get(field) != record.get(field))
    digest.update(json.dumps(record, sort_keys=True).encode())
    store[key] = pickle.dumps(record)
print("failures:", dict(failures), "digest:", digest.hexdigest()[:20], "changes:", sorted(changes.items()), sep="\n")
