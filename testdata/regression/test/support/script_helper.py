from unavailable import needs

assert_python_ok = assert_python_failure = spawn_python = needs("processes")
