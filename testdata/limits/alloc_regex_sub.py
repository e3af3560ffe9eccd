# expect: stopped
import re
re.sub("", "x" * 10**5, "a" * 10**5)
