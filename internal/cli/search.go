package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"websearch/internal/decode"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/search"
)

// statusNothingFound is what grep exits with when nothing matches.
const statusNothingFound = 1

const searchHelp = `Search the saved index. With no QUERY, ask for queries, or read one a line from a pipe.

  write ahead log     the pages that are most about these words
  "write ahead log"   exactly these words, in this order
  install*            any word that begins like this
  NOT word            leave out pages that have it
  title:word          the title must have it
  site:host/path      only pages below this address
  in:Taxes            only what is in this folder
  type:pdf            only this type or extension, such as word, image or mail
  from:name, to:name  only mail from or to this name or address
  after:2025-03       by date; also before:2025, date:2025-03-14 and after:7d
  sort:date           the newest first

Anything else is searched for, including a flag that is not listed below and
all that follows "--". The flags --source, --offset and --tsv must come before
the query's first word.

Exit status: 0 with results, 1 with none, 2 on an error.`

func newSearchCommand(streams Streams) *cobra.Command {
	var location, source string
	s := searcher{streams: streams}
	cmd := &cobra.Command{
		Use:   "search [QUERY...]",
		Short: "Search the saved index",
		Long:  searchHelp,
		Example: `  webSearch search write ahead log
  webSearch search '"checkpoint timeout" NOT title:release'
  webSearch search rebase -i
  webSearch search --source notes --tsv compost | cut -f 1,2
  webSearch search --json --top 3 <queries.txt`,
		DisableFlagParsing: true,
		ValidArgsFunction:  completeSourceFlag,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			flags, words := splitSearchArguments(cmd.Flags(), args)
			if err := cmd.Flags().Parse(flags); err != nil {
				return fmt.Errorf("%w (to search for it, put -- before it)", err)
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if err := s.checkFlags(); err != nil {
				return err
			}
			if err := upgradeIndex(cmd.Context(), location, streams.Err); err != nil {
				return err
			}
			if s.engine, err = openEngine(location, false); err != nil {
				return err
			}
			defer s.engine.Close()
			if source != "" {
				chosen, err := search.FindSource(cmd.Context(), s.engine, source)
				if err != nil {
					return err
				}
				s.request.Source = chosen.Location
			}
			return s.run(cmd.Context(), words)
		},
	}
	addEngineFlag(cmd, &location)
	cmd.Flags().IntVar(&s.request.Top, "top", 10, "show `N` results")
	cmd.Flags().IntVar(&s.request.Offset, "offset", 0, "skip the first `N` results")
	cmd.Flags().StringVar(&source, "source", "", "search only this `SOURCE`, by its name or its location")
	cmd.Flags().BoolVar(&s.tsv, "tsv", false, "print one result a line: link, title, section, snippet and file, with tabs between")
	cmd.Flags().BoolVar(&s.json, "json", false, "print one JSON object a line for each query")
	cmd.Flags().Bool("help", false, "help for search") // with no -h, which is query text
	return cmd
}

// worksAnywhere lists the flags that may also follow the query. People search for flags, so the
// others count only before its first word.
func worksAnywhere(flag string) bool {
	return flag == "index" || flag == "top" || flag == "json" || flag == "help"
}

// splitSearchArguments parts our own flags from the query, which may have dash words of its own.
func splitSearchArguments(known *pflag.FlagSet, args []string) (flags, words []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(words, args[i+1:]...)
		}
		name, long := strings.CutPrefix(args[i], "--")
		name, _, hasValue := strings.Cut(name, "=")
		flag := known.Lookup(name)
		if !long || flag == nil || len(words) > 0 && !worksAnywhere(name) {
			words = append(words, args[i])
			continue
		}
		flags = append(flags, args[i])
		if flag.NoOptDefVal == "" && !hasValue && i+1 < len(args) {
			i++
			flags = append(flags, args[i])
		}
	}
	return flags, words
}

type searcher struct {
	streams Streams
	engine  search.Engine
	request search.Request // but for its query
	json    bool
	tsv     bool

	found bool // some query had a result
}

func (s *searcher) checkFlags() error {
	switch {
	case s.request.Top < 1:
		return fmt.Errorf("--top must be at least 1, not %d", s.request.Top)
	case s.request.Offset < 0:
		return fmt.Errorf("--offset must be at least 0, not %d", s.request.Offset)
	case s.json && s.tsv:
		return errors.New("give --json or --tsv, not both")
	}
	return nil
}

func (s *searcher) run(ctx context.Context, words []string) error {
	var err error
	if len(words) > 0 {
		err = s.answer(ctx, strings.Join(words, " "))
	} else if _, err = s.engine.Sources(ctx); err != nil && !errors.Is(err, index.ErrEmptied) { // before anyone types a query in vain
		return err
	} else if in, ok := s.streams.In.(*os.File); ok && isTerminalStream(in) {
		return s.prompt(ctx, in)
	} else {
		err = s.answerLines(ctx)
	}
	if err == nil && !s.found {
		return &exitError{status: statusNothingFound}
	}
	return err
}

func (s *searcher) answer(ctx context.Context, text string) error {
	request := s.request
	request.Query, request.Count = text, s.json // counting takes time, and only JSON shows it
	request.Fallback = !s.json && !s.tsv
	response, err := s.engine.Search(ctx, request)
	if errors.Is(err, index.ErrEmptied) {
		s.streams.warnLine(err.Error())
		response = &search.Response{Query: text, Results: []search.Result{}}
	} else if err != nil {
		return err
	}
	s.found = s.found || response.Found && len(response.Results) > 0
	if s.json {
		return json.NewEncoder(s.streams.Out).Encode(response)
	} else if s.tsv {
		return s.printTSV(ctx, response)
	}
	return printResponse(s.streams.Out, response, request.Offset)
}

// answerLines answers each line as soon as it comes, so that another program can hold a dialogue.
func (s *searcher) answerLines(ctx context.Context) error {
	lines := bufio.NewScanner(decode.Text(s.streams.In))
	lines.Split(anyLineEnd())
	number, asked := 1, false
	for ; lines.Scan(); number++ {
		text := strings.TrimSpace(lines.Text())
		if text == "" {
			continue
		}
		if asked = true; !s.json && !s.tsv {
			printQueryHeading(s.streams.Out, text)
		}
		if err := s.answer(ctx, text); errors.Is(err, query.ErrTooLong) {
			return fmt.Errorf("line %d: %w", number, err)
		} else if err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, query.ErrTooLong)
	}
	if !asked && lines.Err() == nil {
		s.streams.warnLine("no query was given, as an argument or on standard input")
	}
	return lines.Err()
}

// anyLineEnd splits at LF, CRLF or CR, without waiting to see what follows a CR.
func anyLineEnd() bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		if end := start + bytes.IndexAny(data[start:], "\r\n"); end >= start {
			afterCR = data[end] == '\r'
			return end + 1, data[start:end], nil
		} else if atEOF && len(data) > start {
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}

// prompt asks for queries until Ctrl-D or Ctrl-C.
func (s *searcher) prompt(ctx context.Context, in *os.File) error {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, s.streams.Err}, "search> ")
	for {
		text, err := readEdited(editor, int(in.Fd()))
		if errors.Is(err, io.EOF) {
			fmt.Fprintln(s.streams.Err)
			return nil
		} else if err != nil {
			return err
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if err := s.answer(ctx, text); errors.Is(err, query.ErrTooLong) {
			s.streams.warnLine(err.Error())
		} else if err != nil {
			return err
		}
	}
}

// readEdited keeps the terminal raw only while a line is typed, so that Ctrl-C still ends a search.
func readEdited(editor *term.Terminal, fd int) (string, error) {
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // a failure to redraw shows again in ReadLine
	}
	line, err := editor.ReadLine()
	return line, errors.Join(err, term.Restore(fd, state))
}
