# expect: stopped
import re
patterns = []
while True:
    patterns.append(re.compile(f"{len(patterns)}" + r"(?:\w+|[a-z]{3})" * 200))
