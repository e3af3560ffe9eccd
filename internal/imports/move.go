package imports

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/sandbox"
)

var errNoGain = errors.New("the machine lacks the modules too")

// moveFor moves the session if the machine has, or can install, any of the modules.
func (p *provision) moveFor(ctx context.Context, modules []string) {
	if len(modules) == 0 {
		return
	}
	err := p.move(ctx, func(machine *place) (string, error) {
		missing, err := machine.lacks(ctx, modules)
		if err != nil {
			return "", err
		}
		installable := func(module string) bool { return p.packageOf(module, machine.Describe().Installable) != "" }
		if len(missing) == len(modules) && !slices.ContainsFunc(missing, installable) {
			p.giveUp(missing)
			return "", errNoGain
		}
		if err := p.bringPackages(ctx, machine); err != nil {
			return "", err
		}
		missing = p.installIn(ctx, machine, missing)
		gained := slices.DeleteFunc(slices.Clone(modules), func(module string) bool { return slices.Contains(missing, module) })
		if len(gained) == 0 {
			return "", errNoGain
		}
		for _, module := range gained {
			delete(p.failures, module)
		}
		return "for " + strings.Join(gained, ", "), nil
	})
	if err != nil && err != errNoGain && ctx.Err() == nil {
		p.untold = append(p.untold, fmt.Sprintf("the interpreter lacks %s, and %v", strings.Join(modules, ", "), err))
	}
}

// giveUp spares the session another start of the machine for these modules.
func (s *session) giveUp(modules []string) {
	const most = 1000
	if s.nowhere == nil || len(s.nowhere) > most {
		s.nowhere = map[string]bool{}
	}
	for _, module := range modules {
		s.nowhere[module] = true
	}
}

// move opens the machine, has equip make it ready and say what for, and carries the variables there.
// Until all of that has worked, the interpreter is as it was. The caller has the turn.
func (s *session) move(ctx context.Context, equip func(*place) (purpose string, err error)) error {
	from, told := s.current.Load(), len(s.untold)
	opened, err := sandbox.Open(ctx, s.config.OnMachine())
	if err != nil {
		return fmt.Errorf("the session stays where it is, with its variables, because the machine did not start: %w", err)
	}
	machine := newPlace(opened, true)
	var omitted []sandbox.Omission
	purpose, err := equip(machine)
	if err == nil {
		omitted, err = s.carry(ctx, from, machine)
	}
	if err != nil {
		s.untold = s.untold[:told]
		_ = machine.Close() // it has run nothing
		if err == errNoGain {
			return err
		}
		return fmt.Errorf("the session stays where it is, with its variables, because the move failed: %w", err)
	}
	s.current.Store(machine)
	note := fmt.Sprintf("the session has moved to real %s, %s, with its variables, files and tools",
		strings.TrimSpace("CPython "+machine.Describe().Python), purpose)
	if len(omitted) > 0 {
		note += ". These could not be carried: " + describeOmitted(omitted)
	}
	s.untold = slices.Insert(s.untold, told, note)
	if err := from.Close(); err != nil {
		s.untold = append(s.untold, err.Error())
	}
	return nil
}

// bringPackages gives the machine the interpreter's packages, which the variables may need.
func (s *session) bringPackages(ctx context.Context, machine *place) error {
	d := machine.Describe()
	warning, err := packages.Allowed(d.Installable).Restore(ctx, d.Install, s.current.Load().installed())
	if warning != "" {
		s.untold = append(s.untold, warning)
	}
	return err
}

func (s *session) carry(ctx context.Context, from, to *place) ([]sandbox.Omission, error) {
	source, target := from.Describe(), to.Describe()
	if source.Checkpoints == nil || target.Checkpoints == nil || target.Files == nil {
		return nil, errors.New("it cannot take a session's variables and files")
	}
	if !s.hasState {
		return nil, nil
	}
	saved, err := source.Checkpoints.Save(ctx)
	if err != nil {
		return nil, err
	}
	omitted, err := target.Checkpoints.Load(ctx, saved.Parts)
	return append(saved.Omitted, omitted...), err
}

func describeOmitted(omitted []sandbox.Omission) string {
	const most = 20
	var texts []string
	for _, o := range omitted[:min(len(omitted), most)] {
		texts = append(texts, fmt.Sprintf("%.100s (%.200s)", o.Name, o.Reason))
	}
	if more := len(omitted) - most; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, ", ")
}
