package prompt

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func run(in io.Reader) (string, error) {
	var out strings.Builder
	w := bufio.NewWriter(&out)
	err := Loop(in, w, "> ", func(line string) bool {
		fmt.Fprintf(w, "[%s]", line)
		return line != "q"
	})
	return out.String(), err
}

func TestLoop(t *testing.T) {
	for in, want := range map[string]string{
		"":          "> ",
		"a\r\n\n":   "> [a\r]> []> ",
		"a":         "> [a]> ",
		"q\nmore\n": "> [q]",
	} {
		if got, err := run(strings.NewReader(in)); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", in, got, err, want)
		}
	}
}

func TestLoopReportsReadError(t *testing.T) {
	if _, err := run(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
