# expect: stopped
import re
def replace(match):
    return "x" * 10**7 if match[0] == "a" else re.sub(".", replace, "ab")
re.sub(".", replace, "ab")
