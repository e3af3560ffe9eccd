// Package traceback renders an exception as CPython prints an uncaught one.
package traceback

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Options adjust a report. The zero value gives CPython's layout.
type Options struct {
	// HideLibrary leaves out the frames of the standard library.
	HideLibrary bool
	// MaxFrames is the most frames shown for one exception; those in the middle go first. Zero means 1000.
	MaxFrames int
	// MaxBytes bounds each message, and what comes before the last one. Zero means 256 KB.
	MaxBytes int
}

// Report is a rendered exception. Both parts are valid UTF-8.
type Report struct {
	// Text is everything, ending with a newline.
	Text string
	// Summary is the type, the message with any suggestion, and the notes, without a final newline.
	Summary string
}

// CPython's bounds on groups and on repeated frames, and ours on chains.
const (
	maxGroupWidth = 15
	maxGroupDepth = 10
	maxRepeats    = 3
	maxChain      = 1000
)

const defaultMaxBytes = 256 << 10

type printer struct {
	Options
	t    *object.Thread
	out  strings.Builder
	seen map[*object.Exception]bool
	// depth is the nesting in groups, and open is set while the last member's box lacks its bottom line.
	depth int
	open  bool
	cut   bool
	// top is the exception being reported, and summary its last lines once they are known.
	top     *object.Exception
	summary string
}

// Format renders e with its causes and members. It calls __str__ methods, so the budget must be running; their failures show in the text.
func Format(t *object.Thread, e *object.Exception, options Options) Report {
	options.MaxFrames, options.MaxBytes = cmp.Or(options.MaxFrames, 1000), cmp.Or(options.MaxBytes, defaultMaxBytes)
	scope := t.OpenScope()
	defer t.CloseScope(scope)
	t.Keep(object.Ref(e))
	p := &printer{Options: options, t: t, seen: map[*object.Exception]bool{}, top: e}
	p.chain(e)
	if p.cut {
		p.out.WriteString("... [traceback truncated]\n" + p.summarize(e) + "\n")
	}
	return Report{Text: printable(p.out.String()), Summary: printable(p.summarize(e))}
}

// printable escapes lone surrogates, as CPython's stderr does.
func printable(text string) string {
	if !strings.Contains(text, "\xed") {
		return text
	}
	var b strings.Builder
	for _, r := range object.Runes(text) {
		if r >= 0xD800 && r <= 0xDFFF {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// clip shortens text to MaxBytes, at the start of a character.
func (p *printer) clip(text string) string {
	if len(text) <= p.MaxBytes {
		return text
	}
	end := p.MaxBytes
	for end > 0 && text[end]&0xC0 == 0x80 {
		end--
	}
	return text[:end] + "..."
}

func (p *printer) full() bool {
	p.cut = p.cut || p.out.Len() > p.MaxBytes
	return p.cut
}

func (p *printer) indent() string { return strings.Repeat("  ", p.depth) }

// lines writes text, each line behind the margin of the enclosing groups.
func (p *printer) lines(margin, text string) {
	if p.depth == 0 && !p.full() {
		p.out.WriteString(text + "\n")
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		if p.full() {
			return
		}
		p.out.WriteString(p.indent() + margin + line + "\n")
	}
}

func (p *printer) write(text string) { p.lines("| ", text) }

func (p *printer) chain(e *object.Exception) {
	type link struct {
		e       *object.Exception
		because string
	}
	var links []link
	for e != nil && len(links) < maxChain {
		p.seen[e] = true
		l := link{e: e}
		switch {
		case e.Cause != nil && !p.seen[e.Cause]:
			e, l.because = e.Cause, "The above exception was the direct cause of the following exception:"
		case e.Context != nil && !e.SuppressContext && !p.seen[e.Context]:
			e, l.because = e.Context, "During handling of the above exception, another exception occurred:"
		default:
			e = nil
		}
		links = append(links, l)
	}
	for i := len(links) - 1; i >= 0 && !p.full(); i-- {
		if l := links[i]; l.because != "" {
			p.write("\n" + l.because + "\n")
		}
		p.exception(links[i].e)
	}
}

func (p *printer) exception(e *object.Exception) {
	members, isGroup := e.Field("exceptions").Object().(*object.Tuple)
	switch {
	case !isGroup:
		p.frames("| ", "Traceback", e)
		p.location(e)
		p.write(p.summarize(e))
	case p.depth > maxGroupDepth:
		p.write(fmt.Sprintf("... (max_group_depth is %d)", maxGroupDepth))
	case p.depth == 0:
		p.depth++
		p.group("+ ", e, members.Items)
		p.depth--
	default:
		p.group("| ", e, members.Items)
	}
}

func (p *printer) group(margin string, e *object.Exception, members []object.Value) {
	p.frames(margin, "Exception Group Traceback", e)
	p.write(p.summarize(e))
	shown := min(len(members), maxGroupWidth+1)
	p.open = false
	for i := range shown {
		last := i == shown-1
		p.open = last
		corner, title := "  ", fmt.Sprint(i+1)
		if i == 0 {
			corner = "+-"
		}
		if i == maxGroupWidth {
			title = "..."
		}
		p.lines(corner, "+---------------- "+title+" ----------------")
		p.depth++
		if i == maxGroupWidth {
			p.write("and " + object.Plural(len(members)-maxGroupWidth, "more exception"))
		} else if member, ok := members[i].Object().(*object.Exception); ok {
			p.chain(member)
		}
		if last && p.open {
			p.lines("", "+------------------------------------")
			p.open = false
		}
		p.depth--
	}
}

// frame is a traceback entry to show, and how many more copies of it follow.
type frame struct {
	*object.Traceback
	repeats int
}

func (p *printer) visibleFrames(e *object.Exception) (frames []frame) {
	run := 0
	for tb := e.Traceback; tb != nil; tb = tb.Next {
		if p.HideLibrary && tb.Code.IsLibrary() {
			continue
		}
		if run++; len(frames) == 0 || !samePlace(frames[len(frames)-1].Traceback, tb) {
			run = 1
		}
		if run > maxRepeats {
			frames[len(frames)-1].repeats++
		} else {
			frames = append(frames, frame{Traceback: tb})
		}
	}
	return frames
}

func samePlace(a, b *object.Traceback) bool {
	return a.Line == b.Line && a.Code.Name() == b.Code.Name() && a.Code.Filename() == b.Code.Filename()
}

func (p *printer) frames(margin, title string, e *object.Exception) {
	frames := p.visibleFrames(e)
	if len(frames) == 0 {
		return
	}
	p.lines(margin, title+" (most recent call last):")
	for i := 0; i < len(frames) && !p.full(); i++ {
		if excess := len(frames) - p.MaxFrames; excess > 0 && i == p.MaxFrames/2 {
			p.write("  [" + object.Plural(excess, "more frame") + "]")
			i += excess
		}
		f := frames[i]
		p.write(fmt.Sprintf(`  File "%s", line %d, in %s`, p.clip(f.Code.Filename()), f.Line, p.clip(f.Code.Name())))
		if source := strings.TrimSpace(f.Code.SourceLine(int(f.Line))); source != "" {
			p.write("    " + p.clip(source))
		}
		if f.repeats > 0 {
			p.write("  [Previous line repeated " + object.Plural(f.repeats, "more time") + "]")
		}
	}
}
