# expect: stopped
import pickle
pickle.loads(b"Nr\xff\xff\xff\x7f.")
