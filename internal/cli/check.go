package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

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
a failure you see the first line that differs, the text or the links that it
comes from, and the steps that led to it.

With --each, every argument is a program, and gets one row with its score.

The exit status is 0 if every case passes, 1 if any fails, and 2 for an error.`

type checkOptions struct {
	suite, dialect, dir, save string
	cases                     []string
	seeds, jobs               int
	timeout                   time.Duration
	list, each, json          bool
}

func newCheckCommand(streams Streams) *cobra.Command {
	var options checkOptions
	cmd := &cobra.Command{
		Use:   "check PROGRAM [-- ARG...]",
		Short: "Show where another program differs from the classic engine",
		Long:  checkHelp,
		Example: `  webSearch check ./myprogram
  webSearch check --seeds 20 ./myprogram
  webSearch check --suite homework4 -- python3 search.py
  webSearch check --each --json class/*/webSearch >grades.json`,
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
	flags.StringVar(&options.save, "save", "", "write each failure's inputs, pages, whole outputs and trace below this `folder`")
	flags.BoolVar(&options.each, "each", false, "check every argument as a program, and print one row for each")
	flags.IntVar(&options.jobs, "jobs", 0, "how many programs --each runs at once (default: one for each core)")
	flags.BoolVar(&options.json, "json", false, "print every case's result as JSON")
	return cmd
}

func runCheck(cmd *cobra.Command, args []string, options checkOptions, streams Streams) error {
	suite, err := options.load(streams)
	if err != nil {
		return err
	}
	if options.list && options.json {
		return errors.New("--list prints one name a line, and cannot be used with --json")
	}
	if options.list {
		for _, c := range suite.Cases {
			fmt.Fprintln(streams.Out, printable.String(c.Name))
		}
		return nil
	}
	checker, err := options.checker(cmd.Flags(), args)
	if err != nil {
		return err
	}
	checker.Suite = suite
	checker.AfterCase = options.progress(len(suite.Cases), streams)

	// The program has a session of its own, so the terminal's signals do not reach it.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	scores, err := checker.Run(ctx)
	switch {
	case ctx.Err() != nil:
		return &exitError{statusInterrupted, errors.New("interrupted")}
	case err != nil:
		return err
	case !options.each && scores[0].Error != "":
		return errors.New(printable.String(scores[0].Error))
	}
	if err := options.write(scores, streams.Out); err != nil {
		return err
	}
	if slices.ContainsFunc(scores, func(score check.Score) bool { return score.Failed > 0 }) {
		return &exitError{status: statusDiffers}
	}
	return nil
}

func (o checkOptions) checker(flags *pflag.FlagSet, args []string) (*check.Checker, error) {
	switch {
	case len(args) == 0:
		return nil, errors.New("name the program to check, as in: webSearch check ./myprogram")
	case flags.Changed("timeout") && o.timeout <= 0:
		return nil, fmt.Errorf("--timeout must be above zero, not %v", o.timeout)
	case flags.Changed("jobs") && o.jobs <= 0:
		return nil, fmt.Errorf("--jobs must be above zero, not %d", o.jobs)
	}
	if info, err := os.Stat(cmp.Or(o.dir, ".")); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--dir: there is no folder %s", printable.String(o.dir))
	}
	checker := &check.Checker{
		Jobs:          cmp.Or(o.jobs, runtime.GOMAXPROCS(0)),
		Timeout:       o.timeout,
		SaveDir:       o.save,
		SaveByProgram: o.each,
		Replay:        func(name string, program []string) string { return replayCommand(flags, name, program) },
	}
	wordsEach := len(args)
	if o.each {
		wordsEach = 1
	}
	for command := range slices.Chunk(args, wordsEach) {
		checker.Programs = append(checker.Programs, check.NewProgram(command, o.dir))
	}
	var err error
	if strings.TrimSpace(o.dialect) != "" {
		checker.Dialect, err = classic.ParseDialect(o.dialect)
	}
	return checker, err
}

// progress reports each case as it ends or, if the output comes only at the end, counts them at a terminal.
func (o checkOptions) progress(total int, streams Streams) func([]check.Score) {
	switch {
	case !o.each && !o.json:
		return func(scores []check.Score) { scores[0].WriteLatest(streams.Out, total) }
	case !isTerminalStream(streams.Err):
		return nil
	}
	return func(scores []check.Score) {
		done := len(scores[0].Cases)
		line := fmt.Sprintf("Checked %d of %d cases", done, total)
		if done == total {
			line = strings.Repeat(" ", len(line))
		}
		fmt.Fprint(streams.Err, line, "\r")
	}
}

func (o checkOptions) write(scores []check.Score, out io.Writer) error {
	switch {
	case o.json:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(map[string]any{"programs": scores})
	case o.each:
		return check.WriteRows(out, scores)
	}
	_, err := fmt.Fprintf(out, "%d passed, %d failed\n", scores[0].Passed, scores[0].Failed)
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
	return shellCommand(append(words, program...))
}

// shellCommand quotes words so that a shell reads them back, and a terminal shows them as text.
func shellCommand(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case !utf8.ValidString(word) || strings.ContainsFunc(word, isUnprintable):
			quoted[i] = "$'" + escapeBytes(word) + "'"
		case word == "" || strings.ContainsFunc(word, needsQuotes):
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

func escapeBytes(word string) string {
	var escaped []byte
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			escaped = fmt.Appendf(escaped, `\%03o`, c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != os.PathSeparator && !strings.ContainsRune("-_./:=+,@", r)
}
