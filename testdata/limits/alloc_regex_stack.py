# expect: either
import re
re.match(r"(?:(a)|b)*c", "ab" * 10**7)
