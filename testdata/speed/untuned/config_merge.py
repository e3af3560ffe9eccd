# Merges layers of nested settings for many services, flattens them, and lists what differs.
import copy

def merge(base, override):
    result = copy.deepcopy(base)
    for key, value in override.items():
        if isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = merge(result[key], value)
        else:
            result[key] = value
    return result

def flatten(value, prefix=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(item, f"{prefix}.{key}" if prefix else key)
    elif isinstance(value, list):
        for i, item in enumerate(value):
            yield from flatten(item, f"{prefix}[{i}]")
    else:
        yield prefix, value

defaults = {
    "image": {"name": "base", "tag": "1.0"},
    "resources": {"limits": {"cpu": 1, "memory": "1Gi"}, "requests": {"cpu": 0.5, "memory": "256Mi"}},
    "env": [{"name": f"VAR_{i}", "value": str(i)} for i in range(6)],
    "probes": {"ready": {"path": "/ready", "period": 5}, "live": {"path": "/live", "period": 10}},
}
flat_defaults = dict(flatten(defaults))
changed = {}
for n in range(2500):
    service = {"image": {"name": f"svc-{n}"}, "resources": {"limits": {"cpu": n % 4}}}
    region = {"probes": {"ready": {"period": n % 7}}, "region": ["eu", "us"][n % 2]}
    for key, value in flatten(merge(merge(defaults, service), region)):
        if flat_defaults.get(key) != value:
            changed.setdefault(key, set()).add(value)
for key in sorted(changed):
    print(key, len(changed[key]))
