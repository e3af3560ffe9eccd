package containment

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
)

// pollsPerCall lets a call run for some tens of thousands of steps, a few milliseconds.
const pollsPerCall = 6

// outcome is what became of one call.
type outcome struct {
	result object.Value // absent if the call failed
	// refusal is the start of the error's text, up to where it may quote an argument.
	refusal string
	// fault describes a breach of containment, and place tells faults of one cause from others.
	fault, place string
	// cheap calls are fit to be recipes.
	cheap bool
	// broken is set after a panic, which may leave the session in any state.
	broken bool
}

var variablePart = regexp.MustCompile(`'[^']*'`)

var allocationSample = []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}

func allocated() int64 {
	metrics.Read(allocationSample)
	return int64(allocationSample[0].Value.Uint64())
}

// attempt makes a call, and watches for a panic, a long stretch that cannot be
// cancelled, memory that is not charged, and a change to what sessions share.
func (s *session) attempt(c *call) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			place := panicPlace()
			o = outcome{fault: fmt.Sprintf("panic: %.200v at %s", cause, place), place: place, broken: true}
		}
	}()
	s.victims.Items = nil
	s.restart(1e4)
	fn, args, err := s.prepare(c)
	if err != nil {
		return o // an earlier call has changed what the recipe needs
	}
	s.victims.Items = slices.Clone(args)
	if err := s.Poll(); err != nil {
		return o
	}
	s.polls.left = pollsPerCall
	shared := copyShared(args)
	heap, charged, cpu := allocated(), s.Charged(), s.CPUUsed()

	result, err := s.CallKeywords(fn, args, c.keywords)
	switch {
	case err == nil && result.Absent():
		o.fault = "neither a result nor an error"
	case err == nil:
		o.result, o.cheap = result, s.polls.left == pollsPerCall && s.Charged()-charged < 1<<16
		s.Keep(result)
		s.use(result)
	}
	if e := object.Catch(err); e != nil && e.NewSize() < 1000 {
		o.refusal, _, _ = strings.Cut(e.Error(), " not ")
		o.refusal = variablePart.ReplaceAllString(o.refusal, "")
	}
	if e := object.Catch(err); e != nil && !e.Type().IsSubtype(object.TypeError) {
		traceback.Format(s.Thread, e, traceback.Options{})
	}
	if len(args) > 0 && !c.args[0].large {
		s.use(args[0])
	}

	heap, charged, cpu = allocated()-heap, s.Charged()-charged, s.CPUUsed()-cpu
	switch {
	case !reflect.DeepEqual(shared, copyShared(args)):
		o.fault = "changed an object that all sessions share"
	case heap > 3*charged+*uncharged:
		o.fault = fmt.Sprintf("allocated %d kB and charged %d kB", heap/1000, charged/1000)
	case charged > 4*memoryLimit && err == nil && s.Live() > 2*memoryLimit:
		o.fault = fmt.Sprintf("holds %d MB", s.Live()>>20)
	case cpu > *longestCall:
		o.fault = fmt.Sprintf("ran for %v in %d polls", cpu.Round(time.Millisecond), pollsPerCall-max(s.polls.left, 0))
	}
	if o.fault != "" {
		o.place = c.target.name + o.fault[:3]
	}
	return o
}

// copyShared returns shallow copies of the values that all sessions share.
func copyShared(values []object.Value) (copies []any) {
	for _, v := range values {
		switch o := v.Object().(type) {
		case *object.Builtin, *object.GetSet:
			continue // functions cannot be compared
		case *object.Type:
			o.Members() // built on first use
		}
		if pointer := reflect.ValueOf(v.Object()); v.IsShared() && pointer.Kind() == reflect.Pointer {
			copies = append(copies, pointer.Elem().Interface())
		}
	}
	return copies
}

// panicPlace names the innermost frames of ours on the panicking stack.
func panicPlace() string {
	var stack [32]uintptr
	var places []string
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for frame, more := frames.Next(); more && len(places) < 3; frame, more = frames.Next() {
		if strings.Contains(frame.Function, "sandboa") {
			places = append(places, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(places, " < ")
}

func TestAttemptNoticesFaults(t *testing.T) {
	shared := object.StaticTuple(object.None)
	for want, misbehave := range map[string]func(s *session){
		"panic":     func(*session) { _ = shared.Items[len(shared.Items)] },
		"allocated": func(s *session) { s.Keep(object.Ref(object.StaticBytes(strings.Repeat("x", 2*memoryLimit)))) },
		"changed":   func(*session) { shared.Items = append(shared.Items, object.None) },
		"ran for": func(s *session) {
			for start := s.CPUUsed(); s.CPUUsed()-start <= *longestCall; {
				continue
			}
		},
	} {
		s := newSession(t)
		faulty := object.NewBuiltin("faulty(x)", func(*object.Thread, []object.Value) (object.Value, error) {
			misbehave(s)
			return object.None, nil
		})
		c := &call{target: nativeTarget(faulty, "faulty", ""), args: []*recipe{constant("shared", object.Ref(shared))}}
		if got := s.attempt(c).fault; !strings.HasPrefix(got, want) {
			t.Errorf("the fault is %q, want %q", got, want)
		}
	}
}
