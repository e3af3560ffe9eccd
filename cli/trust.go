package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sandboa/sandboa/config"
)

func trustCommand() *cobra.Command {
	var path string
	var revoke bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Show what this folder's sandboa.json may do, and allow it",
		Long: "Show what this folder's sandboa.json may do, and record that it is allowed. It asks nothing.\n\n" +
			"A sandboa.json that is found, and not named by --config, needs trust to start servers, use a machine,\n" +
			"read your environment or reach outside its folder. The trust lapses when any of that changes.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if revoke {
				return revokeTrust(path)
			}
			return grantTrust(path)
		},
	}
	addConfigFlag(command, &path)
	command.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return command
}

func grantTrust(path string) error {
	review, err := config.Inspect(path)
	if err != nil {
		return err
	}
	if !review.Exists && len(review.Permissions) == 0 {
		return fmt.Errorf("there is nothing to trust: %s does not exist", review.Path)
	}
	if len(review.Permissions) == 0 {
		fmt.Println(oneLine(review.Path), "is harmless, and needs no trust.")
		return review.Trust() // which forgets what an earlier version was allowed
	}
	showPermissions(os.Stdout, review)
	if err := review.Trust(); err != nil {
		return err
	}
	fmt.Println("It is trusted until any of this changes. `sandboa trust --revoke` takes that back.")
	return nil
}

func revokeTrust(path string) error {
	wasTrusted, err := config.Revoke(path)
	switch {
	case err != nil:
		return err
	case wasTrusted:
		fmt.Println("The trust is revoked.")
	default:
		fmt.Println("There was no trust to revoke.")
	}
	return nil
}

func showPermissions(w io.Writer, review *config.Review) {
	subject := review.Path
	if !review.Exists {
		subject = filepath.Dir(subject)
	}
	fmt.Fprintln(w, oneLine(subject), "asks for this:")
	for _, p := range review.Permissions {
		if p.Changed {
			p.Place += " (new or changed)"
		}
		fmt.Fprintln(w, " ", p.Place)
		for _, line := range p.Text {
			fmt.Fprintln(w, "     ", line)
		}
	}
}

// loadConfig is how every command reads the configuration. On a terminal, it asks for the trust that is missing.
func loadConfig(ctx context.Context, path string) (*config.Config, error) {
	file, err := config.Load(path)
	untrusted, needsTrust := errors.AsType[*config.UntrustedError](err)
	if !needsTrust || !term.IsTerminal(int(os.Stdin.Fd())) {
		return file, err
	}
	screen := os.Stderr
	if !term.IsTerminal(int(screen.Fd())) { // nobody should answer a question that went to a log
		screen, err = os.OpenFile("/dev/tty", os.O_WRONLY, 0)
		if err != nil {
			return nil, untrusted
		}
		defer screen.Close()
	}
	fmt.Fprintf(screen, "sandboa: %s.\n", untrusted.Summary())
	showPermissions(screen, untrusted.Review)
	fmt.Fprint(screen, "Trust it? [y]es; [N]o: ")
	answer, err := stdin.readLine(ctx)
	if err != nil {
		fmt.Fprintln(screen)
	}
	if yes, _ := parseYes(answer); !yes {
		return nil, untrusted
	}
	if err := untrusted.Trust(); err != nil {
		return nil, err
	}
	return config.Load(path) // which refuses a file that has changed since it was shown
}

// saveConfig edits the configuration, and says so if it cannot be used as it is.
func saveConfig(path string, changes []config.Change) error {
	if err := config.Set(path, changes...); err != nil {
		return err
	}
	if path == "" {
		path = config.DefaultFile
		if review, err := config.Inspect(path); err == nil && !review.Trusted {
			warn(review.Summary() + "; `sandboa trust` shows what it may do, and allows it")
		}
	}
	fmt.Println("Wrote", path+".")
	return nil
}
