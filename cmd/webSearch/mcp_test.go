package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An assistant talks to `webSearch mcp`.
type assistant struct {
	t       *testing.T
	session *sdk.ClientSession
}

func (c *crawler) assistant() assistant {
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(c.t.Context(), &sdk.CommandTransport{Command: c.command("mcp")}, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	return assistant{c.t, session}
}

// leave checks that the server ends well when its input does.
func (a assistant) leave() {
	if err := a.session.Close(); err != nil {
		a.t.Error(err)
	}
}

// call checks whether a tool succeeds and that its answer has some texts, and returns the answer.
func (a assistant) call(tool string, input map[string]any, succeeds bool, parts ...string) string {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		a.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	for _, part := range parts {
		if result.IsError == succeeds || !strings.Contains(text, part) {
			a.t.Fatalf("%s %v: error %t, want %q in:\n%s", tool, input, result.IsError, part, text)
		}
	}
	return text
}

// indexNotes writes files into a folder, and indexes it.
func (c *crawler) indexNotes(folder string, files map[string]string) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		c.t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
	c.run(true, "", "index", folder)
}

func TestAssistantStartsWithNoIndexAndSeesEachRefresh(t *testing.T) {
	c := newCrawler(t)
	a := c.assistant()
	defer a.leave()
	a.call("search", map[string]any{"query": "heron"}, false, "webSearch index FOLDER", "no restart")

	birds, fish := filepath.Join(t.TempDir(), "birds"), filepath.Join(t.TempDir(), "fish")
	c.indexNotes(birds, map[string]string{"Heron.md": "A heron eats [[Perch]]."})
	a.call("search", map[string]any{"query": "heron"}, true, "Results: 1.", "1. Heron (markdown, 2")
	c.indexNotes(fish, map[string]string{"Perch.md": "It hides from the heron."})
	a.call("sources", nil, true, "birds: "+birds+" (pages: 1,", "\nfish: ")
	a.call("search", map[string]any{"query": "heron", "top": 1}, true, "the best 1 of 2.")
	a.call("search", map[string]any{"query": "heron", "source": "fish"}, true, "Results: 1.", "1. Perch")

	page := a.call("read", map[string]any{"url": filepath.Join(birds, "Heron.md")}, true, "# Heron\n", "[Perch](")
	_, link, _ := strings.Cut(page, "](")
	a.call("read", map[string]any{"url": strings.TrimSuffix(link, ").\n")}, true, "It hides")

	a.call("search", map[string]any{"query": "hreon"}, true, `No page has "hreon".`, "Searched for: heron", "1. Heron")
	a.call("search", map[string]any{"query": `"hreon"`}, true, "No results.", `Did you mean: "heron"`)
	a.call("search", map[string]any{"query": "heron", "source": "frogs"}, false, `"birds"`, `"fish"`)
	a.call("search", map[string]any{"query": " "}, false, "give some words")
	a.call("search", map[string]any{"query": strings.Repeat("a ", 5000)}, false, "use fewer words")
	a.call("search", nil, false, "query")
	a.call("read", map[string]any{"url": filepath.Join(c.index, "manifest.json")}, false, "call search")
}

func TestAssistantReadsALongPageInParts(t *testing.T) {
	c := newCrawler(t)
	var book strings.Builder
	for i := range 6 {
		fmt.Fprintf(&book, "## Chapter %d\n\n%s", i+1, strings.Repeat("The tide comes in, and then it goes out again.\n\n", 190))
	}
	folder := t.TempDir()
	c.indexNotes(folder, map[string]string{"Book.md": book.String()})
	a, path := c.assistant(), filepath.Join(folder, "Book.md")
	defer a.leave()
	all := a.call("read", map[string]any{"url": path}, true, "Part 1 of 3.", "part=2", "Part 3: Chapter 5") +
		a.call("read", map[string]any{"url": path, "part": 2}, true, "Part 2 of 3.\n\n## Chapter 3", "part=3") +
		a.call("read", map[string]any{"url": path, "part": 3}, true, "Part 3 of 3.")
	if n := strings.Count(all, "The tide"); n != 6*190 {
		t.Errorf("the parts have %d paragraphs", n)
	}
	a.call("read", map[string]any{"url": path, "part": 4}, false, "the last is part 3")
	a.call("read", map[string]any{"url": path + "#chapter-6"}, true, `A section of "Book"`, "\n\n## Chapter 6")
}

func TestAssistantUpgradesAnOldIndex(t *testing.T) {
	a := newCrawler(t).withFrozen("index-v1").assistant()
	defer a.leave()
	a.call("search", map[string]any{"query": "tea"}, true, "\n1. ")
}

func TestTheTypeScriptClientListsSearchesAndReads(t *testing.T) {
	dir := filepath.Join(testdata, "mcp-client")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil && os.Getenv("CI") == "" {
		t.Skip("`make mcp-client` installs the client")
	}
	c := newCrawler(t)
	c.indexNotes(filepath.Join(t.TempDir(), "birds"), map[string]string{"Heron.md": "It is grey.\n\n## Food\n\nIt eats **perch**.\n\n## Nests\n\nIn trees."})

	var problems bytes.Buffer
	client := exec.CommandContext(t.Context(), "node", filepath.Join(dir, "client.mjs"), "perch")
	client.Env, client.Stderr = c.command().Env, &problems
	output, err := client.Output()
	var told map[string]string
	if err != nil || json.Unmarshal(output, &told) != nil {
		t.Fatalf("%v\n%s%s", err, output, &problems)
	}
	for call, want := range map[string]string{
		"tools":   "read search sources",
		"search":  "1. Heron › Food",
		"read":    "\n\n## Food\n\nIt eats **perch**.\n",
		"absent":  "error: that page is not in the index",
		"sources": "birds: ",
	} {
		if !strings.Contains(told[call], want) {
			t.Errorf("%s: got %q, want %q in it", call, told[call], want)
		}
	}
}

func TestCallsThatArePipedInAreAllAnswered(t *testing.T) {
	c := newCrawler(t)
	c.indexNotes(t.TempDir(), map[string]string{"Heron.md": "It is grey."})
	server := c.command("mcp")
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"grey"}}}
`)
	if output, err := server.Output(); err != nil || bytes.Count(output, []byte("\n")) != 2 || !bytes.Contains(output, []byte("1. Heron")) {
		t.Errorf("%v: %s", err, output)
	}
}
