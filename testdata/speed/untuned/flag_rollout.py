# Evaluate JSON feature-flag rules for a user base, with hashed percentage rollouts, and report exposure.
import json
import random
from collections import Counter
from itertools import combinations

N = 6000
random.seed(103)
COUNTRIES = ["US", "DE", "BR", "IN", "JP", "FR"]
DEFAULT_USER = {"plan": "free", "country": "US", "app": "3.0.0", "seats": 1}


def random_rule(depth):
    if depth:
        return {random.choice(["all", "any"]): [random_rule(depth - 1) for _ in range(2)]}
    return random.choice([["in", "country", random.sample(COUNTRIES, 3)], ["gt", "seats", random.randrange(40)],
                          ["version", f"3.{random.randrange(12)}.0"], {"not": ["in", "plan", ["free"]]}])


def compile_rule(rule):
    match rule:
        case {"all": parts}:
            tests = [compile_rule(part) for part in parts]
            return lambda user: all(test(user) for test in tests)
        case {"any": parts}:
            tests = [compile_rule(part) for part in parts]
            return lambda user: any(test(user) for test in tests)
        case {"not": inner}:
            test = compile_rule(inner)
            return lambda user: not test(user)
        case ["in", name, values]:
            return lambda user: user[name] in values
        case ["gt", name, limit]:
            return lambda user: user[name] > limit
        case ["version", minimum]:
            wanted = tuple(map(int, minimum.split(".")))
            return lambda user: tuple(map(int, user["app"].split("."))) >= wanted
    raise ValueError(f"bad rule: {rule!r}")


def bucket(flag, user_id):
    h = 14695981039346656037
    for byte in f"{user_id}/{flag}".encode():
        h = (h ^ byte) * 1099511628211 & 0xFFFFFFFFFFFFFFFF
    return (h >> 20) % 100


config = json.dumps({f"flag_{i}": {"rule": random_rule(i % 3), "percent": random.randint(10, 90)} for i in range(20)})
flags = [(name, compile_rule(spec["rule"]), spec["percent"]) for name, spec in json.loads(config).items()]
exposure, together = Counter(), Counter()
for i in range(N):
    user = DEFAULT_USER | {"id": f"u{i}", "country": random.choice(COUNTRIES), "app": f"3.{i % 14}.{i % 5}"}
    if i % 3 == 0:
        user.update(plan="team", seats=random.randint(2, 60))
    enabled = [name for name, test, percent in flags if test(user) and bucket(name, user["id"]) < percent]
    exposure.update((name, user["plan"]) for name in enabled)
    together.update(combinations(enabled, 2))

print("exposures:", exposure.total(), exposure.most_common(3))
print("pairs:", together.total(), together.most_common(2))
