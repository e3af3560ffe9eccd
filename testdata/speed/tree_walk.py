# A search tree, an expression tree with several node classes, and nested JSON-like data.
class Node:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None


def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node


def height(node):
    return 1 + max(height(node.left), height(node.right)) if node else 0


class Number:
    def __init__(self, value):
        self.value = value

    def evaluate(self, env):
        return self.value


class Variable(Number):
    def evaluate(self, env):
        return env[self.value]


class Sum:
    def __init__(self, a, b):
        self.a, self.b = a, b

    def evaluate(self, env):
        return self.a.evaluate(env) + self.b.evaluate(env)


class Product(Sum):
    def evaluate(self, env):
        return self.a.evaluate(env) * self.b.evaluate(env) % 10007


def grow(depth, n):
    if depth == 0:
        return Variable("x") if n % 3 else Number(n)
    return (Sum, Product)[n % 2](grow(depth - 1, n * 2 + 1), grow(depth - 1, n * 3 // 2))


def nest(depth):
    return {"name": f"level{depth}", "size": depth, "items": [nest(depth - 1) for _ in range(3)] if depth else [1.5, None, "leaf"]}


def flatten(value, path, out):
    if isinstance(value, dict):
        for key, item in value.items():
            flatten(item, f"{path}.{key}", out)
    elif isinstance(value, (list, tuple)):
        for i, item in enumerate(value):
            flatten(item, f"{path}[{i}]", out)
    else:
        out[path] = value
    return out


check = 0
for rnd in range(8):
    root = None
    for i in range(6000):
        root = insert(root, (i * 7919 + rnd) % 10007)
    tree = grow(11, rnd)
    check += height(root) + sum(tree.evaluate({"x": x}) for x in range(25)) + len(flatten(nest(7), "", {}))
print(check)
