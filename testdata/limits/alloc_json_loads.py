# expect: stopped
import json
json.loads("[" + "{}," * 10**7 + "{}]")
