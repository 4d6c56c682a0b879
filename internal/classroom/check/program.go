package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	keptErrors = 16 << 10    // bytes from each end of standard error
	pipeDelay  = time.Second // how long a child may hold the output open once the program has ended
)

// A Program is a command to which URLFILE, MAXPAGES and SEED are added.
type Program struct {
	path string
	args []string
	dir  string
}

// NewProgram finds a command, in the current folder before PATH. It is run in dir. If that is
// empty, a lone file is run in its own folder, where the original looks for its helpers.
func NewProgram(command []string, dir string) (Program, error) {
	name, args := command[0], command[1:]
	local, err := filepath.Abs(name)
	if err != nil {
		return Program{}, err
	}
	if info, err := os.Stat(local); err == nil && !info.IsDir() || filepath.Base(name) != name {
		if name = local; len(args) == 0 {
			dir = cmp.Or(dir, filepath.Dir(local))
		}
	}
	if info, err := os.Stat(cmp.Or(dir, ".")); err != nil || !info.IsDir() {
		return Program{}, fmt.Errorf("cannot run %s: there is no folder %s", command[0], dir)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return Program{}, fmt.Errorf("cannot run %s: %w", command[0], errors.Unwrap(err))
	}
	return Program{path, args, dir}, nil
}

// An outcome is what a program did with a case.
type outcome struct {
	output      []byte
	errors      []byte
	lastRequest string
	fault       string // how it ended, if not with status 0
	stopped     bool   // by a signal, so that buffered output may be lost
	timedOut    bool
}

type limits struct {
	time   time.Duration
	output int
}

// run runs the program on a case, and ends all the processes that it started.
func (k *Checker) run(parent context.Context, c *Case, limit limits) (*outcome, error) {
	scratch, err := os.MkdirTemp("", "webSearch-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	urlFile, err := filepath.Abs(filepath.Join(scratch, "urls.txt"))
	if err := cmp.Or(err, os.WriteFile(urlFile, c.urlFile(), 0o600)); err != nil {
		return nil, err
	}
	proxy, err := startProxy(parent, k.Suite.web)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(parent, limit.time)
	defer cancel()

	stdout, stderr := &capture{limit: limit.output, full: cancel}, &capture{limit: keptErrors, full: func() {}}
	args := slices.Concat(k.Program.args, []string{urlFile, strconv.Itoa(c.maxPages), c.seed})
	cmd := exec.CommandContext(ctx, k.Program.path, args...)
	cmd.Dir, cmd.WaitDelay = k.Program.dir, pipeDelay
	cmd.Env = k.environment(cmd.Environ(), proxy.url.String())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(string(c.queries)), stdout, stderr
	endAll := contain(cmd)
	err = cmd.Run()
	endAll()

	o := &outcome{output: stdout.head, errors: stderr.ends(), lastRequest: proxy.stop()}
	state := cmd.ProcessState
	switch {
	case parent.Err() != nil:
		return nil, parent.Err()
	case state == nil:
		return nil, fmt.Errorf("cannot run the program (a script needs a #! line): %w", err)
	case len(stdout.tail) > 0:
		o.fault = "it printed far too much, and was stopped"
	case state.Success():
	case ctx.Err() != nil:
		o.fault, o.timedOut, o.stopped = fmt.Sprintf("it timed out after %v, and was stopped", limit.time), true, true
	case !state.Exited():
		o.fault, o.stopped = fmt.Sprintf("it crashed (%v)", state), true
	default:
		o.fault = fmt.Sprintf("it ended with %v", state)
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
