package e2b

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// envd's process service speaks the Connect protocol. In a stream, each JSON message follows a byte of flags and its length.
const (
	processService  = "/process.Process/"
	envelopeBytes   = 5
	endOfStream     = 2
	maxMessageBytes = 4 << 20
)

// event is a message of the stream that starts a process. One with no field keeps the stream alive.
type event struct {
	Start *struct{ PID uint32 }
	Data  struct{ Stdout, Stderr []byte }
	End   *ending
}

type ending struct {
	ExitCode int
	Status   string
}

func (b *box) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	return b.runAs(ctx, "", args, stdin, stdout, stderr)
}

// runAs takes the empty name for the template's default user.
func (b *box) runAs(ctx context.Context, user string, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stream, err := b.start(ctx, user, args, stdin != nil)
	if err != nil {
		return 0, b.unlessGone(err)
	}
	defer stream.Close()

	var in *input
	for events := bufio.NewReader(stream); ; {
		e, err := b.receive(events)
		switch {
		case err != nil:
		case e.End != nil:
			drain(events, fail)
			return e.End.status(), nil
		case e.Start != nil && stdin != nil && in == nil:
			in = &input{box: b, pid: e.Start.PID}
			go func() {
				if err := in.feed(ctx, stdin); err != nil {
					fail(err)
				}
			}()
		case len(e.Data.Stdout) > 0 && stdout != nil:
			_, err = stdout.Write(e.Data.Stdout)
		case len(e.Data.Stderr) > 0 && stderr != nil:
			_, err = stderr.Write(e.Data.Stderr)
		}
		if err == nil {
			continue
		}
		if in != nil {
			go in.abandon()
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return 0, b.unlessGone(err)
	}
}

func (b *box) start(ctx context.Context, user string, args []string, hasInput bool) (io.ReadCloser, error) {
	message, err := json.Marshal(map[string]any{"process": map[string]any{"cmd": args[0], "args": args[1:]}, "stdin": hasInput})
	if err != nil {
		return nil, err
	}
	// With no Connect-Timeout-Ms, envd sets the process no time limit.
	header := http.Header{
		"Content-Type":            {"application/connect+json"},
		"Keepalive-Ping-Interval": {strconv.Itoa(max(int(b.patience/4/time.Second), 1))},
	}
	if user != "" {
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":")))
	}
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
	return b.envd.open(ctx, request{method: http.MethodPost, path: processService + "Start", header: header, body: body})
}

// receive is for a process that has not ended, so the end of the stream is an error too.
func (b *box) receive(stream io.Reader) (event, error) {
	var message struct {
		Event event
		Error json.RawMessage
	}
	envelope := make([]byte, envelopeBytes)
	if _, err := io.ReadFull(stream, envelope); err != nil {
		return event{}, b.dropped(err)
	}
	size := binary.BigEndian.Uint32(envelope[1:])
	if size > maxMessageBytes || envelope[0]&^endOfStream != 0 {
		return event{}, b.garbled()
	}
	text := make([]byte, size)
	if _, err := io.ReadFull(stream, text); err != nil {
		return event{}, b.dropped(err)
	}
	switch {
	case json.Unmarshal(text, &message) != nil:
		return event{}, b.garbled()
	case envelope[0] != endOfStream:
		return message.Event, nil
	case message.Error == nil:
		return event{}, b.dropped(io.ErrUnexpectedEOF)
	}
	answer := b.envd.parseRefusal(message.Error)
	if answer.code == "unavailable" || answer.code == "canceled" {
		return event{}, b.dropped(answer)
	}
	return event{}, answer
}

// drain gives the rest of a stream a moment to arrive, for over HTTP/1 only then can its connection be used again.
func drain(rest io.Reader, giveUp context.CancelCauseFunc) {
	defer time.AfterFunc(100*time.Millisecond, func() { giveUp(nil) }).Stop()
	_, _ = io.Copy(io.Discard, rest)
}

func (b *box) dropped(cause error) error {
	return fmt.Errorf("the stream from the E2B sandbox %s was dropped, and the command may or may not have finished: %s", b.id, cause.Error())
}

func (b *box) garbled() error {
	return errors.New("the E2B sandbox " + b.id + " sent something that is not envd's protocol")
}

// unlessGone recognises the answer that E2B's proxy gives for a sandbox that has ended.
func (b *box) unlessGone(err error) error {
	if answer := refused(err); answer.status == http.StatusBadGateway && strings.Contains(answer.message, "was not found") {
		return b.gone()
	}
	return err
}

// status finds the number of a signal, which envd gives only in Go's words for it.
func (e *ending) status() int {
	if e.ExitCode >= 0 {
		return e.ExitCode
	}
	signals := []string{
		1: "hangup", "interrupt", "quit", "illegal instruction", "trace/breakpoint trap", "aborted", "bus error", "floating point exception",
		"killed", "user defined signal 1", "segmentation fault", "user defined signal 2", "broken pipe", "alarm clock", "terminated",
		24: "CPU time limit exceeded", "file size limit exceeded", 31: "bad system call",
	}
	if number := slices.Index(signals, strings.TrimSuffix(strings.TrimPrefix(e.Status, "signal: "), " (core dumped)")); number > 0 {
		return 128 + number
	}
	return 128 + slices.Index(signals, "killed")
}
