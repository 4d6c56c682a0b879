package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	keptErrors = 16 << 10    // bytes from each end of standard error
	pipeDelay  = time.Second // how long a child may hold the output open once the program has ended
)

// A Program is a command to which URLFILE, MAXPAGES and SEED are added.
type Program struct {
	Command []string // as typed
	Err     error    // why it cannot be run
	path    string
	dir     string
}

func (p Program) String() string { return strings.Join(p.Command, " ") }

// NewProgram finds a command, in the current folder before PATH. It is run in dir. If that is
// empty, a lone file is run in its own folder, where the original looks for its helpers.
func NewProgram(command []string, dir string) Program {
	p := Program{Command: command, dir: dir}
	name := command[0]
	local, err := filepath.Abs(name)
	if err != nil {
		p.Err = err
		return p
	}
	if info, err := os.Stat(local); err == nil && !info.IsDir() || filepath.Base(name) != name {
		name = local
		if len(command) == 1 {
			p.dir = cmp.Or(dir, filepath.Dir(local))
		}
	}
	p.path, err = exec.LookPath(name)
	if err != nil {
		if info, statErr := os.Stat(command[0]); statErr == nil && info.IsDir() {
			err = errors.New("it is a folder; name the program in it")
		}
		p.Err = fmt.Errorf("cannot run %s: %w", command[0], rootCause(err))
	}
	return p
}

// rootCause leaves out the path and the operation that an error has been wrapped in.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// An ending is how a process ended. A supervisor sends it as JSON.
type ending struct {
	Code      int    // -1 after a signal, or if it never started
	Text      string // such as "exit status 3", or why it could not be started
	Unstarted bool
}

func endingOf(cmd *exec.Cmd, err error) ending {
	if state := cmd.ProcessState; state != nil {
		return ending{Code: state.ExitCode(), Text: state.String()}
	}
	text := rootCause(err).Error()
	// The file itself has been found already.
	if errors.Is(err, syscall.ENOEXEC) {
		text += " (a script needs a #! line)"
	} else if errors.Is(err, fs.ErrNotExist) {
		text += " (its #! line may name a missing interpreter, or end in CRLF)"
	}
	return ending{Code: -1, Text: text, Unstarted: true}
}

// An outcome is what a program did with a case.
type outcome struct {
	output []byte
	errors []byte
	requests
	fault     string // how it ended, if not with status 0
	stopped   bool   // by a signal, so that buffered output may be lost
	timedOut  bool
	unstarted bool
}

// run runs a program on a case, and ends all the processes that it started.
func (k *Checker) run(parent context.Context, program Program, t *trial) (*outcome, error) {
	scratch, err := os.MkdirTemp("", "webSearch-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	urlFile, err := filepath.Abs(filepath.Join(scratch, "urls.txt"))
	if err := cmp.Or(err, os.WriteFile(urlFile, t.urlFile(), 0o600)); err != nil {
		return nil, err
	}
	proxy, err := startProxy(parent, k.Suite.web)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(parent, t.timeout)
	defer cancel()

	stdout, stderr := &capture{limit: t.mostOutput, full: cancel}, &capture{limit: keptErrors, full: func() {}}
	args := slices.Concat(program.Command[1:], []string{urlFile, strconv.Itoa(t.maxPages), t.seed})
	cmd := exec.CommandContext(ctx, program.path, args...)
	cmd.Dir = program.dir
	cmd.Env = k.environment(cmd.Environ(), proxy.url.String())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(t.queries), stdout, stderr
	end := runSupervised(cmd)

	o := &outcome{output: stdout.head, errors: stderr.ends(), requests: proxy.stop()}
	switch {
	case parent.Err() != nil:
		return nil, parent.Err()
	case len(stdout.tail) > 0:
		o.fault = "it printed far too much, and was stopped"
	case end.Code == 0:
	case ctx.Err() != nil:
		o.fault, o.timedOut, o.stopped = fmt.Sprintf("it timed out after %v, and was stopped", t.timeout), true, true
	case end.Unstarted:
		o.fault, o.unstarted = fmt.Sprintf("cannot run %s: %s", program.Command[0], end.Text), true
	case end.Code < 0:
		o.fault, o.stopped = fmt.Sprintf("it crashed (%s)", end.Text), true
	default:
		o.fault = "it ended with " + end.Text
	}
	return o, nil
}

// environment sends every request to the proxy, and names the dialect if the user did.
func (k *Checker) environment(inherited []string, proxy string) []string {
	env := slices.DeleteFunc(inherited, func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToLower(variable), "=")
		return strings.HasSuffix(name, "_proxy") || name == "websearch_dialect"
	})
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, name+"="+proxy)
	}
	if k.Dialect != "" {
		env = append(env, "WEBSEARCH_DIALECT="+string(k.Dialect))
	}
	return env
}

// A capture keeps the first and the last limit bytes of a stream, and calls full if there is more than the first.
type capture struct {
	limit      int
	full       func()
	head, tail []byte
	gap        bool
}

func (c *capture) Write(p []byte) (int, error) {
	room := min(len(p), c.limit-len(c.head))
	c.head = append(c.head, p[:room]...)
	if room < len(p) {
		c.full()
		c.tail = append(c.tail, p[room:]...)
	}
	if excess := len(c.tail) - c.limit; excess > 0 {
		c.tail, c.gap = c.tail[excess:], true
	}
	return len(p), nil
}

func (c *capture) ends() []byte {
	if c.gap {
		return slices.Concat(c.head, []byte("\n...\n"), c.tail)
	}
	return slices.Concat(c.head, c.tail)
}
