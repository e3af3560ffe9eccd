package vm

// unawaited counts the coroutines that one call of the session has made and not
// started. It counts by function, so that it keeps no coroutine alive.
type unawaited struct {
	// call numbers the session's calls; a coroutine remembers the one that made it.
	call  uint16
	codes []*Code
}

// maxUnawaitedCodes bounds what the count keeps alive; a script has far fewer async functions.
const maxUnawaitedCodes = 256

// tally is a code object's part of the count.
type tally struct {
	unstarted int32
	listed    bool
}

func (u *unawaited) made(c *coroutine) {
	code := c.code
	if !code.tally.listed {
		if code.IsLibrary() || len(u.codes) == maxUnawaitedCodes {
			return
		}
		code.tally.listed, u.codes = true, append(u.codes, code)
	}
	c.call = u.call
	code.tally.unstarted++
}

func (u *unawaited) started(s *suspended) {
	if s.code.tally.listed && s.call == u.call {
		s.code.tally.unstarted--
	}
}

// TakeUnawaited ends a call of the session. It names the script's async
// functions that were called in it, and whose coroutine was neither started nor closed.
func TakeUnawaited(t *thread) (names []string) {
	u := &machineOf(t).unawaited
	for _, code := range u.codes {
		if code.tally.unstarted > 0 {
			names = append(names, code.Name())
		}
		code.tally = tally{}
	}
	u.call, u.codes = u.call+1, nil
	return names
}
