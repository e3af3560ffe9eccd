package settingkeys

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/units"
)

// Limit is the key of a limit that every sandbox has.
type Limit struct {
	Key string
	// Kind says what the value is, such as "a size".
	Kind string
	// Set reads the value as people write it.
	Set func(text string) error
}

// Limits returns the keys of the limits, which set the fields of l.
func Limits(l *protocol.Limits) []Limit {
	return []Limit{
		{"timeout", "a number", into(&l.Timeout, units.Seconds)},
		{"maxDurationSeconds", "a number", into(&l.MaxDuration, units.Seconds)},
		{"maxMemoryBytes", "a size", into(&l.MaxMemory, units.Size)},
		{"maxDiskBytes", "a size", into(&l.MaxDisk, units.Size)},
		{"maxFiles", "a number", into(&l.MaxFiles, countOrNone)},
		{"maxOpenFiles", "a number", into(&l.MaxOpenFiles, countOrNone)},
		{"maxToolCalls", "a number", into(&l.MaxCalls, countOrNone)},
		{"maxParallelCalls", "a number", into(&l.MaxParallelCalls, countOrNone)},
		{"maxResultBytes", "a size", into(&l.MaxResultBytes, intSize)},
		{"maxSourceBytes", "a size", into(&l.MaxSourceBytes, intSize)},
	}
}

func into[N any](limit *N, parse func(string) (N, error)) func(string) error {
	return func(text string) (err error) {
		*limit, err = parse(text)
		return err
	}
}

func countOrNone(text string) (int, error) {
	if strings.EqualFold(text, units.None) {
		return -1, nil
	}
	return units.Count(text)
}

func intSize(text string) (int, error) {
	size, err := units.Size(text)
	return int(min(size, math.MaxInt)), err
}
