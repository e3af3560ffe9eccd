# expect: stopped
source = "data = 'x' * 10**7 + str(id(object()))\nexec(source, {'source': source})"
exec(source, {"source": source})
