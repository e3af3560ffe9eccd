package remote

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

// recorder is a box that runs nothing.
type recorder struct {
	Box
	args  []string
	input []byte
}

func (r *recorder) Run(_ context.Context, args []string, stdin io.Reader, stdout, _ io.Writer) (status int, err error) {
	r.args = args
	r.input, _ = io.ReadAll(stdin)
	_, err = io.WriteString(stdout, "+")
	return 0, err
}

func TestVariablesStayOutOfTheArguments(t *testing.T) {
	box := new(recorder)
	s := &shell{box: box, turn: make(chan struct{}, 1)}
	command := sandbox.Command{Args: []string{"cat"}, Env: map[string]string{"KEY": "secret'\n"}, Stdin: strings.NewReader("rest"), Stdout: io.Discard}
	_, err := s.exec(t.Context(), command)
	if want := `'KEY=secret'\'''"$newline"'' ` + "\nrest"; err != nil || strings.Contains(fmt.Sprint(box.args), "secret") || string(box.input) != want {
		t.Errorf("got %q with the input %q, %v", box.args, box.input, err)
	}
}
