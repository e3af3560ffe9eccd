package embedded

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/sandbox"
)

// readEscalation settles config.EscalateTo, which the setting escalate_to replaces, so that a mistake shows now and not at the move.
func readEscalation(config *sandbox.Config, setting json.RawMessage) error {
	var machine sandbox.Config
	var err error
	switch {
	case setting != nil:
		machine, err = sandbox.ParseConfig(setting)
	case config.EscalateTo != nil:
		machine, err = config.EscalateTo.Normalize()
	default:
		return nil
	}
	machines := slices.DeleteFunc(sandbox.Names(), func(name string) bool { return name == "embedded" })
	if err == nil && !slices.Contains(machines, machine.Type) {
		err = fmt.Errorf("%q is not a machine (available: %s)", machine.Type, strings.Join(machines, ", "))
	}
	if err = errors.Join(err, packages.Allowed(machine.Packages).Validate()); err != nil {
		return fmt.Errorf("escalate_to: %w", err)
	}
	config.EscalateTo = &machine
	return nil
}
