package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/gateway"
	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/internal/statedir"
)

const loginWait = 10 * time.Minute

func loginCommand() *cobra.Command {
	var path string
	var noBrowser bool
	command := &cobra.Command{
		Use:   "login SERVER",
		Short: "Log in to an MCP server, in your browser",
		Long: "Log in to a server of mcpServers with OAuth, and save the login for every other command.\n\n" +
			"It prints the address to visit. On a terminal, or if BROWSER names a program, it opens that too.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, server, err := findServer(command.Context(), path, args[0])
			if err != nil {
				return err
			}
			if err := file.CheckLogins(); err != nil && !server.OAuth.ClientCredentials {
				return err
			}
			return logIn(command.Context(), server, !noBrowser)
		},
	}
	addConfigFlag(command, &path)
	command.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address to visit")
	return command
}

func logoutCommand() *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:   "logout SERVER",
		Short: "Delete and revoke the saved login to an MCP server",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			_, server, err := findServer(command.Context(), path, args[0])
			if err != nil {
				return err
			}
			existed, err := gateway.Logout(command.Context(), server, "")
			switch {
			case !existed && err != nil:
				return err
			case !existed:
				fmt.Printf("There is no saved login to %s.\n", printable(server.Name))
				return nil
			case err != nil:
				warn("the login is deleted here, but was not revoked, so end it in the service's own settings: " + err.Error())
			}
			fmt.Printf("Logged out of %s.\n", printable(server.Name))
			return nil
		},
	}
	addConfigFlag(command, &path)
	return command
}

func findServer(ctx context.Context, path, name string) (*config.Config, gateway.Server, error) {
	file, err := loadConfig(ctx, path)
	if err != nil {
		return nil, gateway.Server{}, err
	}
	warn(file.Warnings...)
	var names []string
	for _, server := range file.Servers {
		if server.Name == name {
			return file, gatewayServer(server), nil
		}
		if server.URL != "" {
			names = append(names, server.Name)
		}
	}
	if len(names) == 0 {
		return nil, gateway.Server{}, fmt.Errorf("there is no server %q: the configuration has none with a URL; name another file with --config", name)
	}
	return nil, gateway.Server{}, fmt.Errorf("there is no server %q; those with a URL are: %s", name, strings.Join(names, ", "))
}

func logIn(ctx context.Context, server gateway.Server, useBrowser bool) error {
	interrupted, stop := signals.NotifyContext(ctx, os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(interrupted, loginWait, fmt.Errorf("the login was not finished within %v", loginWait))
	defer cancel()
	pasted := make(chan string)
	err := gateway.Login(ctx, server, gateway.LoginOptions{Pasted: pasted, Visit: func(address string, scopes []string) error {
		if len(scopes) > 0 {
			fmt.Println("The login asks for:", strings.Join(scopes, " "))
		}
		fmt.Printf("To log in to %s, visit:\n\n  %s\n\n", printable(server.Name), printable(address))
		fmt.Println("If your browser is on another computer, it ends at a page that does not load. Paste that page's address here.")
		if useBrowser {
			openBrowser(address)
		}
		go sendLines(ctx, pasted)
		return nil
	}})
	switch {
	case err != nil && interrupted.Err() != nil:
		return console.ExitStatus(console.ExitInterrupted)
	case err != nil:
		return err
	case server.OAuth.ClientCredentials:
		fmt.Printf("The client credentials of %s get a token. It needs no login.\n", printable(server.Name))
		return nil
	}
	fmt.Printf("Logged in to %s.\n", printable(server.Name))
	dir, _ := statedir.Path(statedir.Logins)
	if usual, _ := statedir.Usual(statedir.Logins); dir != usual {
		fmt.Printf("The login is in %s. An MCP client must pass XDG_STATE_HOME on to sandboa for it to be found.\n", dir)
	}
	return nil
}

func sendLines(ctx context.Context, lines chan<- string) {
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		select {
		case lines <- input.Text():
		case <-ctx.Done():
			return
		}
	}
}

// openBrowser gives the address to a program as one argument, never to a shell. If that fails, the printed address remains.
func openBrowser(address string) {
	program, _, _ := strings.Cut(os.Getenv("BROWSER"), string(os.PathListSeparator))
	words := []string{program}
	switch _, err := exec.LookPath(program); {
	case err == nil:
	case strings.TrimSpace(program) != "":
		words = strings.Fields(strings.ReplaceAll(program, " %s", ""))
	case !term.IsTerminal(int(os.Stdout.Fd())):
		return
	case runtime.GOOS == "darwin":
		words = []string{"open"}
	case runtime.GOOS == "windows":
		words = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return
	default:
		words = []string{"xdg-open"}
	}
	if len(words) == 0 {
		return
	}
	browser := exec.Command(words[0], append(words[1:], address)...)
	if err := browser.Start(); err != nil {
		warn("no browser was opened: " + err.Error())
		return
	}
	go func() { _ = browser.Wait() }()
}

var plainWord = lazy.Regexp(`^[\w@+:,./-]+$`)

// loginCommandLine is what the user can paste into a terminal in any directory. The path is absolute.
func loginCommandLine(server, path string) string {
	quote := func(word string) string {
		switch {
		case plainWord().MatchString(word):
			return word
		case runtime.GOOS == "windows":
			return `"` + word + `"`
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	if strings.HasPrefix(server, "-") {
		return fmt.Sprintf("sandboa login --config %s -- %s", quote(path), quote(server))
	}
	return fmt.Sprintf("sandboa login %s --config %s", quote(server), quote(path))
}
