// Package regression tests the interpreter with other people's Python: CPython's own regression tests, and
// libraries from PyPI. None of it is kept in this repository, so install it first:
//
//	export SANDBOA_TEST_INPUTS=$(scripts/fetch-test-inputs)
//	go test -v ./internal/py/regression
package regression
