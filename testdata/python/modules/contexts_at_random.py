"""Copies of a context share their bindings, and must not see each other's changes."""
import contextvars
import random

random.seed(2)
variables = [contextvars.ContextVar(f"v{i}") for i in range(150)]
expected, tokens, copies = {}, [], []
for step in range(3000):
    if tokens and random.random() < 0.48:
        token = tokens.pop(random.randrange(len(tokens)))
        token.var.reset(token)
        expected[token.var] = token.old_value
        if token.old_value is token.MISSING:
            del expected[token.var]
    else:
        variable = random.choice(variables)
        tokens.append(variable.set(step))
        expected[variable] = step
    if step % 50 == 0:
        copies.append((contextvars.copy_context(), dict(expected)))
for context, wanted in copies:
    assert dict(context.items()) == wanted and all(context.get(v) == wanted.get(v) for v in variables)
print([len(context) for context, _ in copies])
