package convert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/format"
)

const (
	// longestMessage is how much is kept of the end of what a program says, in bytes.
	longestMessage = 500
	// pipeDelay is how long a program's children may keep its output open after it has ended.
	pipeDelay = time.Second
)

// run returns what the program writes. It runs in an empty folder of its own, where it may leave
// what it likes, and where nothing from an indexed folder can pass for a script or its settings.
func (c *Converter) run(ctx context.Context, path string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "webSearch-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout,
		fmt.Errorf("its converter, %s, ran past its timeout of %.0f s", c.program(), c.timeout.Seconds()))
	defer cancel()

	arguments := make([]string, len(c.command)-1)
	for i, argument := range c.command[1:] {
		arguments[i] = strings.ReplaceAll(argument, placeholder, path)
	}
	cmd := exec.CommandContext(ctx, c.command[0], arguments...)
	output, message := &limitedBuffer{stop: stop}, new(lastWords)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = scratch, output, message, pipeDelay
	if slices.Equal(arguments, c.command[1:]) { // it is not told the path
		input, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	err = runContained(cmd)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, c.explain(err, doc.Line(strings.ToValidUTF8(string(*message), "")))
	}
	return output.data.Bytes(), nil
}

// explain words a failure. One that is no fault of the file, such as a program that is not
// installed, is marked so that the file is tried again.
func (c *Converter) explain(err error, message string) error {
	const cannotRun, notFound = 126, 127 // as shells and env report them
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return passing{fmt.Errorf("its converter could not be run: %s", strings.TrimPrefix(err.Error(), "exec: "))}
	}
	text := fmt.Sprintf("its converter, %s, failed with %s", c.program(), exit)
	if message != "" {
		text += ": " + message
	}
	if status := exit.ExitCode(); status == cannotRun || status == notFound {
		return passing{errors.New(text)}
	}
	return errors.New(text)
}

// passing is an error that is doc.ErrTryAgain, without those words.
type passing struct{ error }

func (passing) Unwrap() error { return doc.ErrTryAgain }

// A limitedBuffer stops the program that writes too much to it.
type limitedBuffer struct {
	data bytes.Buffer
	stop context.CancelCauseFunc
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > format.MaxSize {
		err := fmt.Errorf("what its converter wrote %w", format.TooLarge(format.MaxSize))
		b.stop(err)
		return 0, err
	}
	return b.data.Write(p)
}

// lastWords keeps the end of what is written to it, which is where a program says why it failed.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	all := slices.Concat(*w, p)
	*w = all[max(0, len(all)-longestMessage):]
	return len(p), nil
}
