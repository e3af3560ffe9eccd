// Package containment holds the tests that no native code escapes the budget:
// a sweep of every native function with hostile arguments, and a comparison of
// counted memory with Go's heap.
package containment
