package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// This file says in words what a value does, for the user who decides whether to trust it.
// It shows values as they are written, with nothing expanded and nothing cut short, but hides what looks like a secret.

func describeServer(n node) []string {
	var text []string
	if command := n.member("command"); !command.isNull() {
		words := []string{command.shown()}
		if args := n.member("args"); !args.isNull() {
			afterSecretFlag := false
			_ = args.eachItem(func(arg node) error {
				shown := arg.shown()
				if afterSecretFlag && plainToken().MatchString(shown) {
					shown = hidden
				}
				words, afterSecretFlag = append(words, shown), secretFlag().MatchString(shown)
				return nil
			})
		}
		text = append(text, "runs on this computer, with all your rights: "+strings.Join(words, " "))
	}
	if address := n.member("url"); !address.isNull() {
		text = append(text, "connects to "+address.shown())
	}
	if helper := n.member("headersHelper"); !helper.isNull() {
		text = append(text, "runs on this computer, with all your rights, to make its headers: "+helper.shown())
	}
	return append(text, describeMembers(n, "command", "args", "url", "headersHelper")...)
}

func describeMachine(n node, byDefault bool) []string {
	text := "can run code in this sandbox"
	if byDefault {
		text = "runs code in this sandbox by default"
	}
	return append([]string{text}, describeMembers(n)...)
}

func describeSection(n node) []string {
	switch n.key {
	case "model":
		return append([]string{"chooses the model, which is sent your chats and what your tools return"}, describeMembers(n)...)
	case "sessions":
		return append([]string{"chooses where your durable sessions are kept, with all that their scripts see, and when they are deleted"}, describeMembers(n)...)
	case "agent":
		return append([]string{"instructs the agent"}, describeMembers(n)...)
	}
	return []string{"is " + n.shown()}
}

func describeMembers(n node, except ...string) (text []string) {
	members, _ := n.members() // decoding reports what is wrong
	for _, member := range members {
		if !member.isNull() && !member.isOneOf(except...) {
			text = append(text, member.key+": "+member.shown())
		}
	}
	return text
}

const hidden = "***"

var (
	secretKey  = lazy.Regexp(`(?i)^(env|headers|query|[\w-]*(key|token|secret|password|credentials?))$`)
	secretFlag = lazy.Regexp(`(?i)^--?[\w-]*(key|token|secret|password|pat)$`)
	// These hide only a single plain word, with no .. in it, which leaves a command or a path no room to hide in.
	plainToken   = lazy.Regexp(`^\w(?:\.?[\w~+/=-])*$`)
	secretInText = lazy.Regexp(`(?i)((?:key|token|secret|password|pwd|authorization)"?\s*[=:]\s*"?(?:bearer |basic )?|\bbearer )\w(?:\.?[\w~+/=-])*`)
	userInURL    = lazy.Regexp(`(://)[\w.~%+=:!*-]+@`)
	valueInQuery = lazy.Regexp(`([?&][\w-]+=)(?:\.?[\w~%+/=-])+`)
	tokenInPath  = lazy.Regexp(`^(https?://[^/\s]+/(?:\S*/)?)[\w=-]{32,}`)
	bareWord     = lazy.Regexp(`^[\w@%+=:,./*?&~${}-]+$`)
)

// shown returns a value as JSON, or bare if it is one word.
func (n node) shown() string {
	value, _ := n.data()
	value = withoutSecrets(value, secretKey().MatchString(n.key))
	if text, ok := value.(string); ok && bareWord().MatchString(text) {
		return text
	}
	text, err := rawjson.Marshal(value)
	if err != nil || value == nil {
		return "not valid"
	}
	return string(text)
}

func withoutSecrets(value any, secret bool) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = withoutSecrets(member, secret || secretKey().MatchString(key))
		}
	case []any:
		for i, item := range value {
			value[i] = withoutSecrets(item, secret)
		}
	case string:
		if secret {
			return hidden
		}
		for _, pattern := range []*regexp.Regexp{secretInText(), valueInQuery(), tokenInPath()} {
			value = pattern.ReplaceAllString(value, "${1}"+hidden)
		}
		return userInURL().ReplaceAllString(value, "${1}"+hidden+"@")
	case json.Number:
		if secret {
			return hidden
		}
	}
	return value
}

// data returns a value as Go's maps and slices, or nil if it is too deep for that, and as compact JSON.
func (n node) data() (value any, text []byte) {
	compact := n.Clone()
	compact.Minimize()
	text = compact.Pack()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil, text
	}
	return value, text
}

// canonical returns the same text for values that differ only in layout, comments and the order of keys.
func (n node) canonical() string {
	value, text := n.data()
	// Readers disagree about a key that is given twice, so such a value counts as it is written.
	if sorted, err := json.Marshal(value); err == nil && value != nil && !n.repeatsAKey() {
		return string(sorted)
	}
	return string(text)
}

func (n node) repeatsAKey() bool {
	for value := range n.All() {
		if object, ok := value.Value.(*hujson.Object); ok {
			seen := map[string]bool{}
			for _, member := range object.Members {
				key := strings.ToLower(member.Name.Value.(hujson.Literal).String())
				if seen[key] {
					return true
				}
				seen[key] = true
			}
		}
	}
	return false
}

// visible escapes what could move a terminal's cursor, start a line or disguise text.
func visible(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprint(&safe, strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return safe.String()
}
