package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"websearch/internal/decode"
	"websearch/internal/source"
)

const defaultTimeout = 2 * time.Minute

// Path returns where the user's converters are listed, or "" if the user has no such folder. On
// macOS that is not Application Support, where "webSearch" is the index: an index that was copied
// from elsewhere must not bring commands with it.
func Path() string {
	folder, _ := os.UserConfigDir() // empty with an error
	if runtime.GOOS == "darwin" {
		home, _ := os.UserHomeDir()
		folder = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	}
	if !filepath.IsAbs(folder) { // it would depend on the current folder, which may be anyone's
		return ""
	}
	return filepath.Join(folder, "webSearch", "converters.toml")
}

// Load reads the list at a path. If there is no such file, the list is empty.
func Load(path string) (List, error) {
	text, err := decode.FileIfAny(os.Open, path)
	if text == nil || err != nil {
		return nil, err
	}
	list, err := parse(text, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return list, nil
}

// parse reads a list whose relative programs are in a folder. Its errors begin with "line N: ".
func parse(text []byte, folder string) (List, error) {
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		line := 1
		if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = mistake.Position()
		}
		return nil, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	tables, err := tablesOf(text)
	if err != nil {
		return nil, err
	}
	var list List
	converters, _ := settings["converter"].([]any) // one for each of tables
	for i, converter := range converters {
		values, _ := converter.(map[string]any)
		c, key, err := newConverter(values, folder)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", cmp.Or(tables[i][key], tables[i][""]), err)
		}
		list = append(list, c)
	}
	return list, nil
}

// tablesOf returns the line of each key of each [[converter]], which has its own under "". The
// decoder gives lines only for mistakes of syntax.
func tablesOf(text []byte) (tables []map[string]int, err error) {
	var parser unstable.Parser
	parser.Reset(text)
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		name, offset := string(keys.Node().Data), int(keys.Node().Raw.Offset)
		line += bytes.Count(text[counted:offset], []byte("\n"))
		counted = offset
		switch {
		case expression.Kind == unstable.ArrayTable && name == "converter" && keys.IsLast():
			tables = append(tables, map[string]int{"": line})
		case expression.Kind == unstable.KeyValue && len(tables) > 0:
			tables[len(tables)-1][name] = line
		default:
			return nil, fmt.Errorf("line %d: each converter must begin with the line [[converter]]", line)
		}
	}
	return tables, parser.Error()
}

// newConverter returns, with an error, the key that is at fault.
func newConverter(values map[string]any, folder string) (c *Converter, key string, err error) {
	c = &Converter{output: "text", timeout: defaultTimeout}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := c.set(key, values[key], folder); err != nil {
			return nil, key, err
		}
	}
	for _, key := range []string{"files", "run"} {
		if values[key] == nil {
			return nil, "", fmt.Errorf("this converter has no %q", key)
		}
	}
	c.name = c.digest()
	return c, "", nil
}

func (c *Converter) set(key string, value any, folder string) error {
	switch key {
	case "files":
		return c.setFiles(stringsOf(value))
	case "run":
		return c.setCommand(stringsOf(value), folder)
	case "output":
		output, _ := value.(string)
		c.output = strings.ToLower(output)
		if extensionOf(c.output) == "" {
			return errors.New(`"output" must be "text", "markdown" or "html"`)
		}
	case "timeout":
		const longest = 7 * 24 * 3600
		seconds, _ := value.(int64)
		if seconds <= 0 || seconds > longest {
			return fmt.Errorf(`"timeout" must be a whole number of seconds, from 1 to %d`, longest)
		}
		c.timeout = time.Duration(seconds) * time.Second
	default:
		return fmt.Errorf(`%q is not a setting; a converter has "files", "run", "output" and "timeout"`, key)
	}
	return nil
}

func (c *Converter) setFiles(globs []string) error {
	if len(globs) == 0 {
		return errors.New(`"files" must be a list of patterns, such as ["*.doc"]`)
	}
	var options source.Options
	for _, glob := range globs {
		options.Include = append(options.Include, strings.ToLower(glob))
	}
	c.files = options.Globs()
	return options.CheckGlobs()
}

func (c *Converter) setCommand(command []string, folder string) error {
	if len(command) == 0 || command[0] == "" || strings.Contains(command[0], placeholder) {
		return errors.New(`"run" must be a list of a program and its arguments, such as ["antiword", "{}"]`)
	}
	for i, argument := range command {
		if strings.Contains(argument, placeholder) && strings.ContainsAny(argument, " \t\n;|&<>$`(\"'") {
			return errors.New(`"{}" must be an argument of its own, since a file's name inside a script would be run as a part of it`)
		}
		if rest, ok := strings.CutPrefix(argument, "~/"); ok {
			home, _ := os.UserHomeDir()
			command[i] = filepath.Join(home, rest)
		}
	}
	if program := command[0]; !filepath.IsAbs(program) && filepath.Base(program) != program {
		command[0] = filepath.Join(folder, program)
	}
	c.command = command
	return nil
}

// stringsOf returns nil for anything but a list of strings.
func stringsOf(value any) (texts []string) {
	list, _ := value.([]any)
	for _, item := range list {
		text, ok := item.(string)
		if !ok {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}
