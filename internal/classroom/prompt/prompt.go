// Package prompt is the question-and-answer loop of the classroom engines.
package prompt

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// Loop prints text, reads a line of any length and hands it to answer without its "\n", until
// answer returns false or the input ends. It flushes out before each read.
func Loop(in io.Reader, out *bufio.Writer, text string, answer func(line string) bool) error {
	lines := bufio.NewReader(in)
	for ended := false; ; {
		fmt.Fprint(out, text)
		// Once the input has ended it is not read again: a terminal would wait for more.
		if err := out.Flush(); err != nil || ended {
			return err
		}
		line, err := lines.ReadString('\n')
		if ended = err == io.EOF; err != nil && !ended {
			return fmt.Errorf("reading the query: %w", err)
		}
		if line == "" || !answer(strings.TrimSuffix(line, "\n")) {
			return out.Flush()
		}
	}
}
