package ondemand

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/sandbox"
)

// Profile is what a prompt and the tools' definitions need to know of a sandbox. It holds for all that have one configuration.
type Profile struct {
	Full, Brief string // descriptions
	// Machine is the configuration of a sandbox that is a machine, and otherwise nil.
	Machine *sandbox.Config
}

// ProfileOf learns from a session that is open.
func ProfileOf(session sandbox.Session) Profile {
	p := Profile{Full: session.Describe()}
	if machine, ok := session.(*guest.Session); ok {
		p.Machine = new(machine.Machine.Config)
		// Without a root of its own, a guest sees host paths, which the next guest will not share.
		if info := machine.Machine.Info(); !info.Remote && info.WorkingDir != path.Clean(p.Machine.WorkingDir) {
			p.Full = strings.NewReplacer(strconv.Quote(info.WorkingDir), `"."`, strconv.Quote(info.TempDir), "$TMPDIR",
				`"`+path.Dir(info.TempDir)+"/mount", `"$TMPDIR/../mount`).Replace(p.Full)
		}
	}
	p.Brief = p.Full
	if brief, ok := session.(interface{ DescribeBriefly() string }); ok {
		p.Brief = brief.DescribeBriefly()
	}
	return p
}

// Proxy is a [sandbox.Session] that stands for a sandbox which may not be open. The root package sees through it.
type Proxy struct {
	Profile
	// Find returns the sandbox that a call belongs to.
	Find func(ctx context.Context) *Sandbox
	// Ran, if set, is told whether each script succeeded.
	Ran func(ctx context.Context, succeeded bool)
}

// Run implements [sandbox.Session].
func (p *Proxy) Run(ctx context.Context, request sandbox.Request) (result sandbox.Result, err error) {
	session, err := p.Find(ctx).Open(ctx)
	if err == nil {
		result, err = session.Run(ctx, request)
	}
	if p.Ran != nil {
		p.Ran(ctx, err == nil && result.Error == nil)
	}
	return result, err
}

// Describe implements [sandbox.Session].
func (p *Proxy) Describe() string { return p.Full }

// DescribeBriefly is for a prompt that must be short.
func (p *Proxy) DescribeBriefly() string { return p.Brief }

// Close does nothing: the sandboxes have owners of their own.
func (p *Proxy) Close() error { return nil }
