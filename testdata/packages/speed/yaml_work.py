import yaml

data = [{"id": n, "name": f"item {n}", "tags": ["a", "b"], "price": n / 4} for n in range(400)]
assert yaml.safe_load(yaml.safe_dump(data)) == data
