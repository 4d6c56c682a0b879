package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"websearch/internal/classroom/check"
	"websearch/internal/classroom/classic"
	"websearch/internal/printable"
)

const (
	statusDiffers = 1
	mostSeeds     = 100_000
)

const checkHelp = `Compare a program with the classic engine, with no network.

PROGRAM is run as "PROGRAM URLFILE MAXPAGES SEED" on cases that go from easy to
hard. Its pages come from a built-in web, through the proxy in $http_proxy. For
a failure you see the first line that differs, and the steps that led to it.

The exit status is 0 if every case passes, 1 if any fails, and 2 for an error.`

type checkOptions struct {
	suite, dialect, dir, save string
	cases                     []string
	seeds                     int
	timeout                   time.Duration
	list                      bool
}

func newCheckCommand(streams Streams) *cobra.Command {
	var options checkOptions
	cmd := &cobra.Command{
		Use:   "check PROGRAM [-- ARG...]",
		Short: "Show where another program differs from the classic engine",
		Long:  checkHelp,
		Example: `  webSearch check ./myprogram
  webSearch check --seeds 20 ./myprogram
  webSearch check --suite homework4 -- python3 search.py`,
		RunE: func(cmd *cobra.Command, args []string) error { return runCheck(cmd, args, options, streams) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.suite, "suite", "", "a `folder` of your own pages and cases, in place of the built-in ones")
	flags.StringArrayVar(&options.cases, "case", nil, "run only the case of this `name`; may be repeated")
	flags.IntVar(&options.seeds, "seeds", 0, "add this many random walks")
	flags.BoolVar(&options.list, "list", false, "name the cases, and run nothing")
	flags.StringVar(&options.dialect, "dialect", os.Getenv("WEBSEARCH_DIALECT"),
		"accept only python2, python3 or browser (default: either of the first two); also $WEBSEARCH_DIALECT")
	flags.DurationVar(&options.timeout, "timeout", 0, "time allowed for each case (default: 10s, and a second more for each step of the walk)")
	flags.StringVar(&options.dir, "dir", "", "the `folder` to run the program in (default: the program's own, or the current one if it has arguments)")
	flags.StringVar(&options.save, "save", "", "write each failure's whole outputs and trace below this `folder`")
	return cmd
}

func runCheck(cmd *cobra.Command, args []string, options checkOptions, streams Streams) error {
	suite, err := options.load(streams)
	if err != nil {
		return err
	}
	if options.list {
		for _, c := range suite.Cases {
			fmt.Fprintln(streams.Out, printable.String(c.Name))
		}
		return nil
	}
	if len(args) == 0 {
		return errors.New("name the program to check, as in: webSearch check ./myprogram")
	}
	if cmd.Flags().Changed("timeout") && options.timeout <= 0 {
		return fmt.Errorf("--timeout must be above zero, not %v", options.timeout)
	}
	checker := check.Checker{Suite: suite, Timeout: options.timeout, SaveDir: options.save}
	checker.Replay = func(name string) string { return replayCommand(cmd.Flags(), name, args) }
	if checker.Program, err = check.NewProgram(args, options.dir); err != nil {
		return err
	}
	if strings.TrimSpace(options.dialect) != "" {
		if checker.Dialect, err = classic.ParseDialect(options.dialect); err != nil {
			return err
		}
	}

	// The program has a session of its own, so the terminal's signals do not reach it.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	failed, err := checker.Run(ctx, streams.Out)
	switch {
	case ctx.Err() != nil:
		return &exitError{statusInterrupted, errors.New("interrupted")}
	case err == nil && failed > 0:
		return &exitError{status: statusDiffers}
	}
	return err
}

func (o checkOptions) load(streams Streams) (*check.Suite, error) {
	if o.seeds < 0 || o.seeds > mostSeeds {
		return nil, fmt.Errorf("--seeds must be from 0 to %d, not %d", mostSeeds, o.seeds)
	}
	suite, err := check.Load(o.suite, func(message string) { streams.warnLine(printable.String(message)) })
	if err == nil && len(o.cases) > 0 {
		err = suite.Keep(o.cases)
	}
	if err != nil {
		return nil, err
	}
	return suite, suite.AddRandom(1, o.seeds)
}

// replayCommand returns a shell command that runs one case as this run did.
func replayCommand(flags *pflag.FlagSet, name string, program []string) string {
	words := []string{os.Args[0], "check", "--case", name}
	for _, name := range []string{"suite", "dialect", "timeout", "dir"} {
		// A dialect may have come from the environment.
		if flag := flags.Lookup(name); flag.Changed || name == "dialect" && flag.Value.String() != "" {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	if slices.ContainsFunc(program, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		words = append(words, "--")
	}
	words = append(words, program...)
	for i, word := range words {
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != os.PathSeparator && !strings.ContainsRune("-_./:=+,@", r)
}
