//go:build unix

package convert

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

const head = "[[converter]]\nfiles = ['*.doc']\n"

func TestMistakesNameTheirLine(t *testing.T) {
	const whole = head + "run = ['a']\n"
	for text, want := range map[string]string{
		head + "run = ['a'":                      "line 3: ",
		"\n" + head:                              `line 2: this converter has no "run"`,
		whole + "\n# b\n" + whole + "Ouput = 1":  `line 9: "Ouput" is not a setting`,
		whole + "output = 'pdf'":                 `line 4: "output" must be`,
		whole + "timeout = '1m'":                 `line 4: "timeout" must be`,
		whole + "run = ['b']":                    "line 4: ",
		whole + "[converter.more]":               "line 4: each converter must begin",
		head + "run = 'antiword {}'":             `line 3: "run" must be a list`,
		head + "run = ['{}']":                    `line 3: "run" must be a list`,
		head + "run = ['sh', '-c', 'cat {}']":    `line 3: "{}" must be an argument of its own`,
		head + "run = ['sh', '-c', 'cat<{}']":    `line 3: "{}" must be an argument of its own`,
		"[[converter]]\nrun = ['a']\nfiles = []": `line 3: "files" must be a list`,
		"[converter]\nfiles = ['*.doc']":         "line 1: each converter must begin",
		"\nfiles = ['*.doc']":                    "line 2: each converter must begin",
	} {
		if _, err := parse([]byte(text), "/"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAListIsReadAsPeopleSaveIt(t *testing.T) {
	folder := t.TempDir()
	path := write(t, filepath.Join(folder, "converters.toml"), "\uFEFF[[converter]]\r\n\tfiles = [\"scans/*.{PNG,jpg}\"]\r\nrun = ['./ocr']\r\n\r\n"+head+"run = ['b']")
	nameWith := func(script string) string {
		write(t, filepath.Join(folder, "ocr"), script)
		list, err := Load(path)
		if err != nil || list.For("Scans/a.png") != list[0] || list.For("a/B.DOC") != list[1] || list.For("a.png") != nil {
			t.Fatalf("got %v, %v", list, err)
		}
		return list[0].Name()
	}
	if nameWith("#!/bin/sh\n") == nameWith("#!/bin/sh\necho") {
		t.Error("a change to the script is not seen")
	}
}

// convert runs a converter on a file with an awkward name, and returns its blocks by their pages.
func convert(t *testing.T, settings, content string) (string, error) {
	t.Helper()
	list, err := parse([]byte(head+settings), "/")
	if err != nil {
		t.Fatal(err)
	}
	d, err := list[0].Read(t.Context(), write(t, filepath.Join(t.TempDir(), "-a $(b); 'c'.doc"), content))
	if err != nil {
		return "", err
	}
	var blocks []string
	for i := range d.Blocks {
		blocks = append(blocks, fmt.Sprint(d.Blocks[i].Page, " ", doctest.Outline(d.Blocks[i:i+1])))
	}
	return strings.Join(blocks, "|"), nil
}

func TestOutput(t *testing.T) {
	for _, test := range []struct{ settings, content, want string }{
		{"run = ['cat', '{}']", "one.\f\fthree.\f", "1 one.|3 three."},
		{"run = ['cat']", "from its input.", "0 from its input."},
		{"run = ['dd', 'if={}']", "tea.", "0 tea."},
		{"run = ['cat']\noutput = 'Markdown'", "a *b*", "0 a <i>b</i>"},
		{"run = ['cat']\noutput = 'html'", "<b>a</b>\f<p>b", "1 <b>a</b>|2 b"},
		{"run = ['sh', '-c', 'ls -A; echo empty.']", "", "0 empty."},
	} {
		if got, err := convert(t, test.settings, test.content); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.settings, got, err, test.want)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		settings, want string
		is             error
	}{
		{`run = ['sh', '-c', 'echo text; printf "no \033[2Jgood\n" >&2; exit 3']`, "its converter, sh, failed with exit status 3: no [2Jgood", nil},
		{"run = ['no-such-program']", `"no-such-program": executable file not found`, doc.ErrTryAgain},
		{"run = ['sh', '-c', 'no-such-program']", "not found", doc.ErrTryAgain},
		{"run = ['true']", "has no text", doc.ErrNoText},
		{"run = ['yes']", "larger than the limit of 64 MB", doc.ErrTooLarge},
		{"run = ['head', '-c', '99', '/dev/zero']", "wrote binary data", nil},
	} {
		_, err := convert(t, test.settings, "")
		if err == nil || !strings.Contains(err.Error(), test.want) || test.is != nil && !errors.Is(err, test.is) {
			t.Errorf("%s: got %v", test.settings, err)
		}
	}
}

func TestATimeoutStopsAllThatWasStarted(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	_, err := convert(t, fmt.Sprintf(`run = ['sh', '-c', '(while sleep 0.05; do echo >> "$0"; done) & wait', %q]`+"\ntimeout = 1", trace), "")
	if err == nil || !strings.Contains(err.Error(), "timeout of 1 s") {
		t.Fatalf("got %v", err)
	}
	_ = os.Remove(trace)
	time.Sleep(200 * time.Millisecond)
	if _, err := os.Stat(trace); err == nil {
		t.Error("its child is still running")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(head + "run = ['a', '{}']\noutput = 'html'\ntimeout = 3\n[[converter.a]]\nb.c = 1")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse([]byte(text), "/"); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line in %v", err)
		}
	})
}
