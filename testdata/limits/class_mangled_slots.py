# expect: either
type("K" * 400_000, (), {"__slots__": [f"__s{i}" for i in range(4000)]})
