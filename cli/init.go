package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/sandbox"
)

func initCommand() *cobra.Command {
	var path string
	var force bool
	var given initAnswers
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a configuration file, asking for the model and whether to enable the Python REPL",
		Long: "Write a configuration file, asking for the model and whether to enable the Python REPL.\n\n" +
			"With --model it asks nothing.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			file := cmp.Or(path, config.DefaultFile)
			if _, err := os.Lstat(file); err == nil && !force {
				return fmt.Errorf("%s already exists; --force sets the model and the REPL in it, and keeps the rest", file)
			}
			if given.name == "" {
				if err := given.ask(command.Context()); err != nil {
					return err
				}
			}
			if err := saveConfig(path, given.changes()); err != nil {
				return err
			}
			switch {
			case given.name == "":
				fmt.Println("It names no model, which only `sandboa chat` needs.")
			case given.baseURL == "":
				fmt.Printf("Set %s_API_KEY, then try `sandboa chat`.\n", strings.ToUpper(given.provider))
			default:
				fmt.Println("Try `sandboa chat`.")
			}
			return nil
		},
	}
	addConfigFlag(command, &path)
	flags := command.Flags()
	flags.StringVar(&given.provider, "provider", "openai", "openai, which covers every compatible server, or anthropic")
	flags.StringVar(&given.name, "model", "", "the model's `NAME`")
	flags.StringVar(&given.baseURL, "base-url", "", "the `URL` of a server of your own, such as http://localhost:11434/v1")
	flags.BoolVar(&given.repl, "repl", true, "enable the Python REPL")
	flags.BoolVar(&given.data, "data", false, "let scripts import pandas, NumPy, matplotlib and openpyxl, moving to the subprocess sandbox when they must")
	flags.BoolVar(&force, "force", false, "change a file that exists")
	return command
}

type initAnswers struct {
	provider, name, baseURL string
	repl, data              bool
}

func (a *initAnswers) ask(ctx context.Context) (err error) {
	for fallback := strings.ToLower(a.provider); ; fallback = "openai" {
		answer, err := askOr(ctx, "Provider (openai, also for Ollama, vLLM and llama.cpp; or anthropic)", fallback)
		if err != nil {
			return err
		}
		if a.provider = strings.ToLower(answer); a.provider == "openai" || a.provider == "anthropic" {
			break
		}
	}
	if a.name, err = askOr(ctx, "Model name", ""); err != nil {
		return err
	}
	if a.baseURL, err = askOr(ctx, "Base URL, for a server of your own (such as http://localhost:11434/v1)", a.baseURL); err != nil {
		return err
	}
	a.repl, err = askYes(ctx, "Enable the Python REPL?", a.repl)
	if err != nil || !a.repl || !jailWorks(ctx) {
		return err
	}
	a.data, err = askYes(ctx, "Let scripts import "+strings.Join(dataPackages, ", ")+"? "+
		"They are fetched when first imported, and the session then moves to a jailed Python", a.data)
	return err
}

var dataPackages = []string{"pandas", "numpy", "matplotlib", "openpyxl"}

func jailWorks(ctx context.Context) bool {
	execution, err := sandboa.ExecuteCode(ctx, "pass", sandboa.CodeOptions{RunIn: &sandbox.Config{Type: defaultMachine}})
	return err == nil && execution.Success
}

func (a *initAnswers) changes() []config.Change {
	changes := []config.Change{{Keys: []string{"repl", "enabled"}, Value: a.repl}}
	if a.repl {
		changes = append(changes, config.Change{Keys: []string{"sandboxes", "embedded", "enabled"}, Value: true})
	}
	if a.repl && a.data {
		changes = append(changes,
			config.Change{Keys: []string{"sandboxes", "embedded", "install_packages"}, Value: dataPackages},
			config.Change{Keys: []string{"sandboxes", "embedded", "escalate_to"}, Value: defaultMachine})
	}
	orNull := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	return append(changes,
		config.Change{Keys: []string{"model", "provider"}, Value: a.provider},
		config.Change{Keys: []string{"model", "name"}, Value: orNull(a.name)},
		config.Change{Keys: []string{"model", "base_url"}, Value: orNull(a.baseURL)},
	)
}
