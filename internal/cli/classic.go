package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"websearch/internal/classroom/classic"
	"websearch/internal/fetch"
	"websearch/internal/version"
)

// statusUsage is what the original exits with on a wrong argument count.
const statusUsage = 255

const classicHelp = `webSearch is a search engine in one binary.

With three arguments it is the classic engine: it walks the web at random,
prints each page's terms, and answers queries with the three best pages.

  URLFILE   lists start URLs, each followed by its hop limit:
                http://example.com/ 3
  MAXPAGES  is the page limit for the whole run (hop limits are in the file)
  SEED      seeds the walk; the same seed gives the same walk

It also keeps a saved index of your folders and sites: see index, search and serve.`

const classicExamples = `  webSearch demo                        try it offline, on a built-in web
  webSearch urls.txt 50 12345           index up to 50 pages, then ask for queries
  webSearch urls.txt 50 -7 <queries.txt >results.txt
  webSearch --dialect python3 urls.txt 50 12345
  webSearch --trace urls.txt 50 12345   explain each hop and each score
  webSearch check ./myprogram           find where your own program differs
  webSearch index ~/manuals             save an index of a folder, or of a site
  webSearch search write ahead log      search it`

type classicOptions struct {
	dialect string
	timeout time.Duration
	trace   bool
}

// newClassicCommand returns the root command. program is the name that it was invoked by.
func newClassicCommand(program string, streams Streams) *cobra.Command {
	var options classicOptions
	cmd := &cobra.Command{
		Use:     "webSearch URLFILE MAXPAGES SEED",
		Long:    classicHelp,
		Example: classicExamples,
		Version: version.Number,
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, typed []string) error {
			args, err := classicArguments(cmd, typed)
			if err == nil {
				err = runRoot(cmd, args, program, options, streams)
			}
			suggestCommand(cmd, typed, program, streams) // after the original's own complaint
			if err == nil || errors.Is(err, pflag.ErrHelp) || !isTerminalStream(streams.Err) {
				return err
			}
			return withHint(err, args, program, streams)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // a negative SEED is not a flag
	addDialectFlag(cmd, &options.dialect)
	addTraceFlag(cmd, &options.trace)
	flags.DurationVar(&options.timeout, "timeout", fetch.DefaultTimeout, "time allowed for each page")
	return cmd
}

func runRoot(cmd *cobra.Command, args []string, program string, options classicOptions, streams Streams) error {
	if asked, _ := cmd.Flags().GetBool("version"); asked { // cobra has seen only the flags before the arguments
		_, err := fmt.Fprintln(streams.Out, cmd.Name(), "version", cmd.Version)
		return err
	}
	if len(args) != 3 {
		fmt.Fprintf(streams.Err, "USAGE: %s URLFile maxNumPages randSeed\n", program)
		return &exitError{status: statusUsage}
	}
	return runClassic(cmd.Context(), args, options, streams)
}

// withHint follows the complaint about arguments that are not the classic three with a line that
// points the way. It is for a person at a terminal: a script sees what the original gave it.
func withHint(err error, args []string, program string, streams Streams) error {
	if len(args) == 3 && endsInLimitAndSeed(args) {
		return err
	}
	hint := fmt.Sprintf(`Try "%s demo", or "%[1]s --help" for the other commands.`, program)
	if len(args) > 0 && !endsInLimitAndSeed(args) {
		if info, err := os.Stat(args[0]); err != nil || info.IsDir() {
			search := shellCommand(slices.Concat([]string{program, "search"}, args))
			hint = fmt.Sprintf(`To search your saved index, try "%s". "%s --help" lists the commands.`, search, program)
		}
	}
	if exit, ok := errors.AsType[*exitError](err); !ok || exit.err != nil {
		return fmt.Errorf("%w\n%s", err, hint) // the complaint is yet to be printed
	}
	fmt.Fprintln(streams.Err, hint)
	return err
}

func addDialectFlag(cmd *cobra.Command, dialect *string) {
	cmd.Flags().StringVar(dialect, "dialect", os.Getenv("WEBSEARCH_DIALECT"),
		"python2 (the default) or python3 to match the original, or browser to follow redirects and relative links; also $WEBSEARCH_DIALECT")
}

func addTraceFlag(cmd *cobra.Command, trace *bool) {
	cmd.Flags().BoolVar(trace, "trace", false, "explain each hop and each score on standard error")
}

func tracer(wanted bool, streams Streams) classic.Tracer {
	if !wanted {
		return nil
	}
	return func(line string) { fmt.Fprintln(streams.Err, "trace:", line) }
}

// classicArguments reads the flags that follow the three arguments, and returns the rest.
func classicArguments(cmd *cobra.Command, args []string) ([]string, error) {
	if len(args) <= 3 || !strings.HasPrefix(args[3], "--") {
		return args, nil
	}
	if err := cmd.ParseFlags(args[3:]); err != nil {
		return nil, err
	}
	if help, _ := cmd.Flags().GetBool("help"); help {
		return nil, pflag.ErrHelp // which cobra answers with the help
	}
	return append(args[:3:3], cmd.Flags().Args()...), nil
}

// isClassicCall reports whether args are a file and two numbers, even if the file is named like a command.
func isClassicCall(args []string) bool {
	probe := newClassicCommand("", Streams{})
	if probe.ParseFlags(args) != nil {
		return false
	}
	args, err := classicArguments(probe, probe.Flags().Args())
	if err != nil || len(args) != 3 {
		return false
	}
	info, err := os.Stat(args[0])
	return endsInLimitAndSeed(args) && err == nil && info.Mode().IsRegular()
}

func endsInLimitAndSeed(args []string) bool {
	if len(args) < 3 {
		return false
	}
	_, isLimit := classic.ParseLimit(args[1])
	_, isSeed := classic.ParseSeed(args[2])
	return isLimit && isSeed
}

// suggestCommand names the command that a first argument, which is no file, is nearest to.
func suggestCommand(root *cobra.Command, args []string, program string, streams Streams) {
	if len(args) == 0 || args[0] == "" {
		return
	}
	if _, err := os.Stat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	mostEdits := 2
	if endsInLimitAndSeed(args) {
		mostEdits = 1 // it is more likely a missing URL file
	}
	for edits := 1; edits <= mostEdits; edits++ {
		root.SuggestionsMinimumDistance = edits
		if names := root.SuggestionsFor(args[0]); len(names) > 0 {
			fmt.Fprintf(streams.Err, "There is no file or command %q. Did you mean \"%s %s\"?\n", args[0], program, names[0])
			return
		}
	}
}

func runClassic(ctx context.Context, args []string, options classicOptions, streams Streams) error {
	dialect, err := classic.ParseDialect(options.dialect)
	if err != nil {
		return err
	}
	client, err := newPageClient(options.timeout)
	if err != nil {
		return err
	}
	defer client.Close()

	walk := classic.Walk{Read: dialect.Reader(client), Warn: streams.warnLine, Trace: tracer(options.trace, streams)}
	if walk.Starts, err = readStarts(args[0], streams); err != nil {
		return err
	}
	var ok bool
	if walk.MaxPages, ok = classic.ParseLimit(args[1]); !ok {
		return fmt.Errorf("MAXPAGES must be a whole number, not %q", args[1])
	}
	if walk.Seed, ok = classic.ParseSeed(args[2]); !ok {
		walk.Warn(fmt.Sprintf("SEED %q is not a whole number, and is read as %d", args[2], int32(walk.Seed)))
	}
	if len(walk.Starts) == 0 {
		walk.Warn(args[0] + " lists no URL")
	}
	index, err := walk.Run(ctx, streams.Out)
	if err != nil {
		return err
	}
	return answerQueries(index, streams)
}

func newPageClient(timeout time.Duration) (*fetch.Client, error) {
	if timeout <= 0 {
		return nil, fmt.Errorf("--timeout must be above zero, not %v", timeout)
	}
	return fetch.New(fetch.Options{Timeout: timeout}), nil
}

func readStarts(path string, streams Streams) ([]classic.Start, error) {
	file, err := os.Open(path)
	var starts []classic.Start
	if err == nil {
		defer file.Close()
		starts, err = classic.ReadStarts(path, file)
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		fmt.Fprintf(streams.Err, "ERROR: could not open the file %s.\n", path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &exitError{status: statusError} // the original's line has said it all
		}
	}
	return starts, err
}

func answerQueries(index *classic.Index, streams Streams) error {
	complaints := streams.Err
	if sameFile(streams.Out, streams.Err) {
		complaints = io.Discard
	}
	return index.Answer(streams.In, streams.Out, complaints)
}
