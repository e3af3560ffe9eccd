package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/internal/units"
)

func init() { settingkeys.DeclareCommon(keysOf(new(Config).commonSettings())) }

// ParseConfig reads a sandbox from JSON: true, which means "subprocess", the
// name of a type, or an object whose keys are camelCase or snake_case. Keys that
// not every machine has are left in Settings, for the type to accept or refuse.
func ParseConfig(text []byte) (Config, error) {
	config := Config{Type: "subprocess"}
	switch text = bytes.TrimSpace(text); {
	case string(text) == "true":
		return config, nil
	case bytes.HasPrefix(text, []byte(`"`)):
		err := json.Unmarshal(text, &config.Type)
		return config, err
	case bytes.HasPrefix(text, []byte("{")):
		config.Settings = text
		return config.Normalize()
	}
	return Config{}, errors.New(`a sandbox is true, the name of a type, or an object such as {"sandboxType": "subprocess"}`)
}

// DecodeSettings is for factories. It decodes each key of Settings into the
// pointer that own has for it, in either spelling. Any other key is an error
// that lists the valid ones.
func (c Config) DecodeSettings(own map[string]any) error {
	var fields []setting
	for _, key := range slices.Sorted(maps.Keys(own)) {
		fields = append(fields, plain(key, own[key]))
	}
	rest, err := decodeSettings(c.Settings, fields)
	if err != nil || len(rest) == 0 {
		return err
	}
	valid := keysOf(append(c.commonSettings(), fields...))
	return fmt.Errorf("unknown sandbox field(s): %s. Valid fields: %s", strings.Join(slices.Sorted(maps.Keys(rest)), ", "), strings.Join(valid, ", "))
}

type setting struct {
	key  string
	read func(json.RawMessage) error
}

func keysOf(settings []setting) (keys []string) {
	for _, s := range settings {
		keys = append(keys, s.key)
	}
	return keys
}

func plain(key string, into any) setting {
	return setting{key, func(value json.RawMessage) error {
		err := json.Unmarshal(value, into)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("expected %s, not %s", wrong.Type, wrong.Value)
		}
		return err
	}}
}

func measured[N any](key string, into *N, parse func(string) (N, error)) setting {
	return setting{key, func(value json.RawMessage) (err error) {
		*into, err = parse(strings.Trim(string(value), `"`))
		return err
	}}
}

func (c *Config) commonSettings() []setting {
	var limits []setting
	for _, limit := range settingkeys.Limits(&c.Limits) {
		limits = append(limits, setting{limit.Key, func(value json.RawMessage) error { return limit.Set(strings.Trim(string(value), `"`)) }})
	}
	timeout, otherLimits := limits[0], limits[1:] // an error lists the most used keys first
	return append([]setting{
		plain("sandboxType", &c.Type),
		plain("image", &c.Image),
		plain("workingDir", &c.WorkingDir),
		{"env", func(value json.RawMessage) error {
			c.Env = maps.Clone(c.Env)
			return plain("", &c.Env).read(value)
		}},
		{"autoCleanup", func(value json.RawMessage) error {
			err := plain("", &c.Keep).read(value)
			c.Keep = !c.Keep
			return err
		}},
		plain("persistFiles", &c.PersistFiles),
		timeout,
		{"metadata", func(value json.RawMessage) error {
			c.Metadata = maps.Clone(c.Metadata)
			decoder := json.NewDecoder(bytes.NewReader(value))
			decoder.UseNumber()
			return decoder.Decode(&c.Metadata)
		}},
		plain("network", &c.Network),
		measured("maxProcesses", &c.MaxProcesses, func(text string) (int, error) {
			count, err := units.Size(text)
			if err != nil || count > 1<<22 {
				return 0, errors.New("give a positive number, such as 256, or none")
			}
			return int(count), nil
		}),
		measured("maxOutputBytes", &c.MaxOutput, units.Size),
		{"installPackages", func(value json.RawMessage) error {
			c.Packages = nil
			if string(value) == "true" {
				c.Packages = []string{"*"}
			} else if string(value) != "false" && json.Unmarshal(value, &c.Packages) != nil {
				return errors.New("give true, false or a list of package names")
			}
			return nil
		}},
		plain(settingkeys.TransferDirs, &c.TransferDirs),
	}, otherLimits...)
}

// Normalize moves the keys that every machine has from Settings to their fields. A factory gets a Config that has been through it.
func (c Config) Normalize() (Config, error) {
	if len(c.Settings) == 0 {
		return c, nil
	}
	rest, err := decodeSettings(c.Settings, c.commonSettings())
	if c.Settings = nil; err == nil && len(rest) > 0 {
		c.Settings, err = json.Marshal(rest)
	}
	return c, err
}

func decodeSettings(text json.RawMessage, fields []setting) (rest map[string]json.RawMessage, err error) {
	if len(text) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(text, &rest); err != nil {
		return nil, fmt.Errorf("the sandbox's settings are not a JSON object: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		folded := settingkeys.Fold(key)
		i := slices.IndexFunc(fields, func(field setting) bool { return settingkeys.FoldsTo(field.key, folded) })
		if i < 0 {
			continue
		}
		if string(rest[key]) != "null" {
			if err := fields[i].read(rest[key]); err != nil {
				return nil, fmt.Errorf("sandbox field %s: %w", key, err)
			}
		}
		delete(rest, key)
	}
	return rest, nil
}
