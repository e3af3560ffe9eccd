# expect: stopped
import io
buffer = io.StringIO()
while True:
    buffer.write("é" * 10000)
