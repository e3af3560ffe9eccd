package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/internal/statedir"
	"github.com/sandboa/sandboa/sandbox"
)

// OAuth is a server's oauth section, or Cursor's auth. The gateway's OAuth, to which it converts, documents the fields.
type OAuth struct {
	ClientID          string
	ClientSecret      string
	ClientMetadataURL string
	ClientCredentials bool
	Scopes            []string
	Issuer            string
	MetadataURL       string
	RedirectURL       string
}

// cursorRedirect is the address that a client which was registered for Cursor has.
const cursorRedirect = "http://localhost:8787/callback"

func (c decoder) readOAuth(into *OAuth) reader {
	return func(n node) error {
		if n.kind() != '{' { // some clients have a switch here; a login is used whenever a server asks for one
			return nil
		}
		var scopes []string
		var grant, port string
		fields := []field{
			{"clientId", word(&into.ClientID)},
			{"clientSecret", text(&into.ClientSecret)},
			{"clientMetadataUrl", webAddress(&into.ClientMetadataURL)},
			{"grantType", choice(&grant, "authorization_code", "client_credentials")},
			{"scopes", list(&scopes, text)},
			{"scope", list(&scopes, text)},
			{"issuer", webAddress(&into.Issuer)},
			{"authServerMetadataUrl", webAddress(&into.MetadataURL)},
			{"callbackPort", parsed(&port, "a number", portNumber)},
			{"redirectUri", text(&into.RedirectURL)},
		}
		err := n.openSection(fields, func(member node) error {
			c.Warnings = append(c.Warnings, n.unknownKey(member, fields).Error())
			return nil
		})
		if len(scopes) > 0 {
			into.Scopes = strings.Fields(strings.Join(scopes, " "))
		}
		into.ClientCredentials = into.ClientCredentials || grant == "client_credentials"
		switch {
		case into.RedirectURL != "":
		case port != "":
			into.RedirectURL = "http://localhost:" + port + "/callback" // as in Claude Code
		case n.isOneOf("auth") && into.ClientID != "":
			into.RedirectURL = cursorRedirect
		}
		return err
	}
}

func portNumber(text string) (string, error) {
	port, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
	if err != nil {
		return "", errors.New("give a port from 1 to 65535")
	}
	return strconv.FormatUint(port, 10), nil
}

// shellLine leaves each ${NAME} to the shell, so that no variable's value is run as a command.
func shellLine(into *string) reader {
	return func(n node) error {
		if n.kind() != '"' {
			return n.expected("a shell command, in double quotes")
		}
		*into = n.Value.Value.(hujson.Literal).String()
		return nil
	}
}

// completeHelper gives the shell the editors' variable, and keeps the files that the command names out of the workspace.
func (c decoder) completeHelper(d *document, s *Server) {
	variables := map[string]string{"workspaceFolder": d.workspaceFolder()}
	maps.Copy(variables, s.Env)
	s.Env = variables
	command := os.Expand(s.HeadersHelper, func(name string) string {
		if value, own := variables[name]; own || d.sealed {
			return value
		}
		return os.Getenv(name)
	})
	for _, part := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune("\"'`;|&()<>=\n", r) }) {
		for _, word := range append(strings.Fields(part), strings.TrimSpace(part)) { // a quoted path may have spaces
			if strings.ContainsAny(word, `/\.`) {
				c.guarded = append(c.guarded, (&document{dir: s.Dir}).resolve(word))
			}
		}
	}
}

// loginDirs has the usual directory too, since an MCP client may start sandboa without the XDG variables.
func loginDirs() (dirs []string) {
	for _, find := range []func(string) (string, error){statedir.Path, statedir.Usual} {
		if dir, err := find(statedir.Logins); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// CheckLogins refuses a configuration whose sandboxes would let scripts read a login, if one were saved.
func (c *Config) CheckLogins() error {
	for _, s := range c.Sandboxes {
		if err := checkLoginsUnseen(s.Config, loginDirs()); err != nil && s.Enabled {
			return err
		}
	}
	return nil
}

func checkLoginsUnseen(s sandbox.Config, dirs []string) error {
	readable := slices.Concat(s.PythonPath, s.TransferDirs)
	for _, mount := range s.Mounts {
		readable = append(readable, mount.Dir)
	}
	for _, shown := range readable {
		for _, dir := range dirs {
			if within(follow(shown).end, follow(dir).end) {
				return fmt.Errorf("scripts can read %s, which holds the saved logins in %s; show them a narrower directory", shown, dir)
			}
		}
	}
	return nil
}

// savedLoginDirs leaves out those that do not exist, where there is nothing to read.
func savedLoginDirs() []string {
	return slices.DeleteFunc(loginDirs(), func(dir string) bool {
		_, err := os.Stat(dir)
		return err != nil
	})
}
