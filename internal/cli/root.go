// Package cli holds the commands, their flags and their exit codes, one command to a file.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"websearch/internal/classroom/check"
)

// subcommands lists every command but the root, one constructor to a line.
func subcommands(streams Streams) []*cobra.Command {
	return []*cobra.Command{
		newDemoCommand(streams),
		newCheckCommand(streams),
		newLabCommand(streams),
		newIndexCommand(streams),
		newSearchCommand(streams),
		newShowCommand(streams),
		newServeCommand(streams),
		newMCPCommand(streams),
		newStatusCommand(streams),
		newRemoveCommand(streams),
		newPublishCommand(streams),
	}
}

// Commands returns the root command with all the others, for their help.
func Commands() *cobra.Command {
	root := newClassicCommand("webSearch", Streams{})
	root.AddCommand(subcommands(Streams{})...)
	return root
}

// statusError is the exit status of any error that does not carry its own, flag errors included.
const statusError = 2

// exitError ends the process with a status of its own. With a nil err, nothing is printed.
type exitError struct {
	status int
	err    error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

// Run executes a command line, of which argv[0] is the program's name, and returns the exit status.
//
// It catches no signal, so Ctrl-C ends the process at once. A command with something to
// save first wraps its own context in signal.NotifyContext.
func Run(ctx context.Context, argv []string, streams Streams) int {
	if check.IsSupervisor(argv) {
		check.Supervise(argv)
		return 0
	}
	root := newClassicCommand(argv[0], streams)
	if isClassicCall(argv[1:]) {
		root.CompletionOptions.DisableDefaultCmd = true
	} else {
		root.AddCommand(subcommands(streams)...)
	}
	root.SetArgs(argv[1:])
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SilenceErrors = true
	root.SilenceUsage = true

	err := root.ExecuteContext(ctx)
	if err == nil || isClosedPipe(err) {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{status: statusError, err: err}
	}
	if exit.err != nil {
		fmt.Fprintf(streams.Err, "webSearch: %v\n", err)
	}
	return exit.status
}
