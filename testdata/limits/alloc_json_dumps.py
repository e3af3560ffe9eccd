# expect: stopped
import json
json.dumps([["x" * 10**5] * 1000] * 1000)
