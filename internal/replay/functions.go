package replay

import (
	"encoding/binary"
	"slices"

	"github.com/sandboa/sandboa/internal/py/hostcall"
)

// The parts of a function that a script can learn. Journals store these numbers.
const (
	declarationPart = iota
	signaturePart
	docPart
	schemaPart
)

type fact struct {
	part     int64
	function string
}

// catalog records each part of a host function when the script first uses it, so the others cost nothing.
//
// A replay may be offered other functions than the first run was. It tells which names existed then
// from the names that were missed: each of those has an event, so any other name that is missing now was a function.
type catalog struct {
	script *Script
	// names is a digest of the names on offer, and differ is set if the run that is being replayed had others.
	names  int64
	differ bool

	// What the script has learned holds until it is resumed, when it meets another process's functions.
	known        map[fact][]byte
	declarations map[string]*hostcall.Declaration
}

func (c *catalog) init(s *Script) {
	c.script = s
	c.known, c.declarations = map[fact][]byte{}, map[string]*hostcall.Declaration{}
	for i := range s.Functions {
		c.names += digest([]byte(s.Functions[i].Name))
	}
}

func (c *catalog) offer() {
	c.script.unmetered(func() error { return hostcall.Offer(c.script.Thread, c.script.Offered) })
}

func (c *catalog) wereOffered(names int64) { c.differ = names != c.names }

// restore forgets the functions of the run that was being replayed.
func (c *catalog) restore() {
	if c.differ {
		c.offer()
	}
	c.differ = false
	clear(c.known)
	clear(c.declarations)
}

// prepareFor sets the names that the script is about to use as they were.
func (c *catalog) prepareFor(next *event) {
	if !c.differ {
		return
	}
	t := c.script.Thread
	switch {
	case next.kind == missed:
		c.script.unmetered(func() error { return hostcall.Withdraw(t, string(next.texts[0])) })
	case next.kind == learned && len(next.texts[1]) > 0:
		c.script.unmetered(func() error { return hostcall.Assume(t, string(next.texts[0])) })
	}
}

// provide is asked about a name that is not defined, and reports whether it has defined it.
func (c *catalog) provide(name string) bool {
	s := c.script
	request := event{kind: missed, texts: texts{[]byte(name)}}
	if c.differ && (s.next.kind != missed || string(s.next.texts[0]) != name) {
		s.unmetered(func() error { return hostcall.Assume(s.Thread, name) })
		return true
	}
	switch {
	case s.recalls():
		if s.expect(&request, true) {
			s.advance()
		}
	case s.live():
		s.add(request)
	}
	return false
}

// learn returns one part of a function. It is for the caller to keep, since the script may be resumed meanwhile.
func (c *catalog) learn(part int64, function string, offered func() []byte) (value []byte) {
	s, key := c.script, fact{part, function}
	if value, ok := c.known[key]; ok {
		return value
	}
	request := event{learned, numbers{part}, texts{[]byte(function)}}
	switch {
	case s.recalls():
		if s.expect(&request, s.next.numbers[0] == part) {
			value = slices.Clone(s.next.texts[1])
			c.known[key] = value
			s.advance()
		}
	case s.live():
		value = offered()
		c.known[key], request.texts[1] = value, value
		s.add(request)
	}
	return value
}

// Signature implements hostcall.Catalog.
func (c *catalog) Signature(name, offered string) string {
	return string(c.learn(signaturePart, name, func() []byte { return []byte(offered) }))
}

// Doc implements hostcall.Catalog.
func (c *catalog) Doc(name, offered string) string {
	return string(c.learn(docPart, name, func() []byte { return []byte(offered) }))
}

// Declaration implements hostcall.Catalog. A live run uses the recorded form too, so that both take the same steps.
func (c *catalog) Declaration(name string, _ *hostcall.Declaration) *hostcall.Declaration {
	if d, ok := c.declarations[name]; ok {
		return d
	}
	d := c.decode(name, c.learn(declarationPart, name, func() []byte {
		if i := c.indexOf(name); i >= 0 {
			return encodeDeclaration(&c.script.Offered[i])
		}
		return nil
	}))
	if _, stillKnown := c.known[fact{declarationPart, name}]; stillKnown {
		c.declarations[name] = d
	}
	return d
}

func (c *catalog) indexOf(name string) int {
	for i := range c.script.Offered {
		if c.script.Offered[i].Name == name {
			return i
		}
	}
	return -1
}

func encodeDeclaration(d *hostcall.Declaration) []byte {
	data := binary.AppendVarint(nil, flag(d.ExtraKeywords)|flag(d.Schema != nil)<<1|flag(d.HasBytes)<<2)
	data = appendText(data, []byte(d.Signature))
	for _, p := range d.Params {
		key := p.Key
		if key == p.Name {
			key = ""
		}
		data = binary.AppendVarint(data, flag(p.Optional)|flag(p.OmitNone)<<1)
		data = appendText(appendText(data, []byte(p.Name)), []byte(key))
	}
	return data
}

func (c *catalog) decode(name string, data []byte) *hostcall.Declaration {
	if len(data) == 0 {
		return nil
	}
	r := reader{rest: data}
	flags := r.number()
	d := &hostcall.Declaration{Name: name, Signature: string(r.text()), ExtraKeywords: flags&1 != 0, HasBytes: flags&4 != 0}
	if flags&2 != 0 {
		d.Schema = c.script.Schema(func() []byte {
			return c.learn(schemaPart, name, func() []byte {
				if i := c.indexOf(name); i >= 0 {
					return c.script.Functions[i].Schema
				}
				return nil
			})
		})
	}
	for len(r.rest) > 0 {
		flags := r.number()
		p := hostcall.Param{Name: string(r.text()), Key: string(r.text()), Optional: flags&1 != 0, OmitNone: flags&2 != 0}
		if p.Key == "" {
			p.Key = p.Name
		}
		d.Params = append(d.Params, p)
	}
	if r.failed {
		c.script.fail(damaged("the declaration of %.100s cannot be read", name))
		return nil
	}
	return d
}
