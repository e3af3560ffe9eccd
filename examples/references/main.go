// Command references counts the links in 31 daily revisions of a page, once by
// direct tool calls and once by one script, and prints what each cost.
//
// The page comes from a server on loopback and the model is scripted, so it
// needs no network and no key, and always prints the same.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"text/tabwriter"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/tool"
)

const question = "How many external links did the page have on each day of January 2026?"

func main() {
	if err := compare(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, output io.Writer) error {
	wiki := startWiki()
	defer wiki.Close()
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tmodel calls\tlargest context, bytes\tall contexts, bytes")
	var answers []string
	for _, way := range []struct {
		name  string
		model *scripted
		code  *sandboa.Options
	}{
		{"direct calls", &scripted{next: callDirectly}, nil},
		{"one script", &scripted{next: writeScript}, &sandboa.Options{}},
	} {
		a, err := agent.New(agent.Options{Model: way.model, Tools: []*tool.Tool{revisionTool(wiki)}, Code: way.code, MaxSteps: days + 1})
		if err != nil {
			return err
		}
		result, err := a.NewChat(agent.ChatOptions{}).Run(ctx, agent.Input{Text: question})
		if err != nil {
			return err
		}
		answers = append(answers, result.Text)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", way.name, result.Steps, way.model.largest, way.model.total)
	}
	if answers[0] != answers[1] {
		return fmt.Errorf("the answers differ: %q", answers)
	}
	fmt.Fprintf(output, "Links on each day: %s\n\n", answers[0])
	return table.Flush()
}
