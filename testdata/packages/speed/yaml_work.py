import yaml

data = [{"id": n, "name": f"item {n}", "tags": ["a", "b"], "price": n / 4} for n in range(400)]
result = yaml.safe_dump(data)
assert yaml.safe_load(result) == data
