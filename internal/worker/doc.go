// Package worker runs the interpreter in other processes, so that a fault which
// gets past a session's budget costs one of them and not the host.
//
// A worker is the host's own binary, started again: this package's init function
// takes it over. It holds many sessions, and speaks the frames that a machine's
// Python does, with a few more to open and close a session and to say whose the
// next frames are. The host trusts nothing that it sends.
package worker
