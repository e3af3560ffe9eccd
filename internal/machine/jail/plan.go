// Package jail is the helper process that confines a guest and outlives it. The
// host starts its own binary again, with an empty environment, and this
// package's init function takes over and never returns.
//
// Go initialises a package as soon as its imports are done. This one imports
// only syscall, so it runs before any package that imports os. Keep it so.
// Nothing can put it ahead of a package that is ready as early and sorts first by path.
package jail

// Name is the helper's argv[0].
const Name = "sandboa-jail"

// The descriptors that the helper inherits, after the guest's three streams.
const (
	planFD     = 3 + iota // the encoded Plan, in a file
	lifelineFD            // a pipe; when the host closes it or dies, everything ends
	reportFD              // a pipe, for the reason why the guest could not start
	rulesetFD             // a Landlock ruleset, if the plan has Grants
	cgroupFD              // the first of Plan.Cgroups files that take in whoever writes to them
)

// Plan tells the helper what to do.
type Plan struct {
	// Root, if set, is an empty directory on which to build the guest's file
	// system. The helper must then be the first process of new namespaces.
	Root    string
	Entries []Entry
	// Loopback brings up that interface.
	Loopback bool
	Cgroups  int
	Rlimits  []Rlimit
	Grants   []Grant
	// Filter is a seccomp program. With one, capabilities are dropped too.
	Filter string
	Dir    string
	// Args start with the program's path. With none, the helper only proves that it can set up.
	Args, Env []string
}

// Entry is something in the guest's file system. Parents come before their children.
type Entry struct {
	Kind Kind
	Path string
	// Source is the host's path, the link's target, the file's content or the mount's options.
	Source string
}

// Kind is the kind of an [Entry].
type Kind int

// The kinds.
const (
	ReadOnly Kind = iota
	Writable
	Device
	Link
	File
	Memory
	Proc
)

// Rlimit is a resource limit.
type Rlimit struct {
	Resource   int
	Soft, Hard uint64
}

// Grant is a Landlock rule. One for a path that does not exist is skipped.
type Grant struct {
	Path   string
	Access uint64
}

// Encode returns the plan as the helper reads it.
func (p *Plan) Encode() []byte {
	var c codec
	p.transcribe(&c)
	return c.data
}

// codec writes or reads, so that one description of the plan serves both.
type codec struct {
	data    []byte
	reading bool
}

func (p *Plan) transcribe(c *codec) {
	c.text(&p.Root)
	list(c, &p.Entries, func(e *Entry) { number(c, &e.Kind); c.text(&e.Path); c.text(&e.Source) })
	loopback := 0
	if p.Loopback {
		loopback = 1
	}
	number(c, &loopback)
	p.Loopback = loopback == 1
	number(c, &p.Cgroups)
	list(c, &p.Rlimits, func(r *Rlimit) { number(c, &r.Resource); number(c, &r.Soft); number(c, &r.Hard) })
	list(c, &p.Grants, func(g *Grant) { c.text(&g.Path); number(c, &g.Access) })
	c.text(&p.Filter)
	c.text(&p.Dir)
	list(c, &p.Args, c.text)
	list(c, &p.Env, c.text)
}

func number[N ~int | ~uint64](c *codec, n *N) {
	var value uint64
	for shift := 0; shift < 64; shift += 8 {
		if c.reading {
			value, c.data = value|uint64(c.data[0])<<shift, c.data[1:]
		} else {
			c.data = append(c.data, byte(uint64(*n)>>shift))
		}
	}
	if c.reading {
		*n = N(value)
	}
}

func (c *codec) text(s *string) {
	size := len(*s)
	if number(c, &size); c.reading {
		*s, c.data = string(c.data[:size]), c.data[size:]
	} else {
		c.data = append(c.data, *s...)
	}
}

func list[T any](c *codec, items *[]T, each func(*T)) {
	count := len(*items)
	if number(c, &count); c.reading {
		*items = make([]T, count)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}
