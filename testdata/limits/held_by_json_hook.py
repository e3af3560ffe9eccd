# expect: stopped
import json
text = '["' + "x" * 10**7 + '", {}]'
def hook(value):
    return json.loads(text, object_hook=hook)
hook(None)
