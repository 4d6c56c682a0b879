package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type reply struct {
	ID     int
	Error  struct{ Code int }
	Result struct {
		IsError bool
		Content []struct{ Text string }
		Tools   []struct{ InputSchema map[string]json.RawMessage }
	}
}

// converse sends lines to a server on a few notes, and returns its replies by id. Those that have none are under 0.
func converse(t *testing.T, lines ...string) map[int][]reply {
	folder, dir := t.TempDir(), t.TempDir()
	long := "# Boiler\n\n" + strings.Repeat("## Filler\n\n"+strings.Repeat("Nothing of note. ", 60)+"\n\n", 30) + "## Pressure\n\nTop it up to 1.5 bar.\n"
	for name, text := range map[string]string{"a.md": "One heron.", "b.md": "A heron, twice: heron.", "copy.md": "One heron.", "boiler.md": long} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	writer, err := index.OpenWriter(dir)
	must(t, err)
	_, err = indexer.Run(t.Context(), writer, indexer.Job{Spec: indexer.Spec{Location: folder}, Progress: func(indexer.Step, int, int) {}})
	must(t, err)
	must(t, writer.Close())
	engine := search.New(local.New(dir))
	defer engine.Close()

	in := `{"jsonrpc":"2.0","id":100,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
` + strings.Join(lines, "\r\n")
	var out bytes.Buffer
	must(t, Serve(t.Context(), engine, func() error { return nil }, strings.NewReader(in), &out))
	replies := map[int][]reply{}
	for line := range bytes.Lines(out.Bytes()) {
		var r reply
		must(t, json.Unmarshal(line, &r))
		replies[r.ID] = append(replies[r.ID], r)
	}
	return replies
}

func call(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func TestToolsTakeWhatModelsSend(t *testing.T) {
	cases := []struct {
		tool, arguments, says string
		fails                 bool
	}{
		{"search", `{"query":"heron","source":null,"top":"1"}`, "the best 1 of 2", false},
		{"search", `{"query":"heron","top":1.0,"offset":1}`, "Results: 2 to 2 of 2.\n\n2. a", false},
		{"search", `{"query":"heron","offset":9}`, "only 2 results", false},
		{"search", `{"query":"one"}`, "/copy.md\n", false},
		{"search", `{"query":1.5}`, "1. Boiler", false},
		{"search", `{"query":"heron","top":"many"}`, "top must be a whole number", true},
		{"search", `{"query":"heron","limit":3}`, `takes no "limit"`, true},
		{"search", `{"query":["heron"]}`, "query must be text", true},
		{"search", `null`, "query is empty or missing", true},
		{"sources", `null`, "pages: 3", false},
		{"read", `{"url":"Boiler","query":"what pressure should it have"}`, "\n\n## Pressure\n\nTop it up to 1.5 bar.\n", false},
		{"read", `{"url":"boiler.md","query":"heron"}`, "No section", false},
		{"read", `{"url":"boiler.md","query":"pressure","part":2}`, "no part 2", true},
	}
	var lines []string
	for i, c := range cases {
		lines = append(lines, call(i+1, c.tool, c.arguments))
	}
	replies := converse(t, lines...)
	for i, c := range cases {
		result := replies[i+1][0].Result
		if text := result.Content[0].Text; result.IsError != c.fails || !strings.Contains(text, c.says) || len(text) > 1000 {
			t.Errorf("%s %s: %+v", c.tool, c.arguments, result)
		}
	}
}

func TestALineThatIsNoMessageIsRefusedAndTheServerGoesOn(t *testing.T) {
	replies := converse(t, "hello", "", `{"id":`, "42", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	if got := fmt.Sprint(replies[0][0].Error, replies[0][1].Error, replies[0][2].Error); got != "{-32700} {-32700} {-32600}" {
		t.Errorf("the errors are %s", got)
	}
	tools := replies[1][0].Result.Tools
	for _, tool := range tools {
		if !bytes.HasPrefix(tool.InputSchema["properties"], []byte("{")) {
			t.Errorf("a schema has no properties: %s", tool.InputSchema)
		}
	}
	if len(tools) != 3 {
		t.Errorf("%d tools", len(tools))
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"query":"a","top":"5","offset":1e3}`)
	f.Fuzz(func(t *testing.T, data string) {
		if args, err := readArguments(json.RawMessage(data), searchParameters); err == nil && (args["query"] == "" || args.number("top") < 0) {
			t.Errorf("%s gives %v", data, args)
		}
	})
}
