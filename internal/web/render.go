package web

import (
	"bytes"
	"embed"
	"fmt"
	"hash/crc32"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"

	"websearch/internal/search"
)

//go:embed templates static
var files embed.FS

// A view is what a page shows. The first of its parts that is set is shown.
type view struct {
	Title    string
	Query    string
	Source   string // the name of the one that the box searches
	SignedIn bool

	Problem *refusal
	Instead link // what is offered with the problem
	NoIndex bool
	Home    *homeView
	Results *resultsView
	Stored  *storedView
	SignIn  *signInView
}

func (h *handler) parseTemplates() *template.Template {
	// A file's address changes with its content, so browsers can keep it for good.
	addresses := map[string]string{}
	entries, _ := files.ReadDir("static") // embedded, so it cannot fail
	for _, entry := range entries {
		content, _ := files.ReadFile("static/" + entry.Name())
		addresses[entry.Name()] = fmt.Sprintf("%s/static/%s?v=%x", h.Path, entry.Name(), crc32.ChecksumIEEE(content))
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"static": func(name string) string { return addresses[name] },
		"root":   func() string { return h.Path },
		"count":  count,
		"prose":  prose,
	}).ParseFS(files, "templates/*.html"))
}

func (h *handler) render(w http.ResponseWriter, status int, v *view) {
	page := bytes.NewBuffer(make([]byte, 0, 12<<10))
	if err := h.templates.ExecuteTemplate(page, "layout.html", v); err != nil {
		h.report(err)
		http.Error(w, "The page could not be made.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(page.Len()))
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the client has gone
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, err := fs.ReadFile(files, "static/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// The system's table of types is not asked: on Windows it often calls a script text/plain.
	w.Header().Set("Content-Type", map[string]string{
		".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
	}[path.Ext(name)])
	if r.URL.Query().Has("v") {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	_, _ = w.Write(content) // the client has gone
}

// marked returns text with its matches marked.
func marked(text string, marks []search.Mark) template.HTML {
	var out strings.Builder
	(&inline{out: &out, text: text, marks: marks}).write()
	return template.HTML(out.String())
}

// prose returns a message with what it has in `backticks` as code.
func prose(message string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(message), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

// count writes a number of things, such as "1,169 pages".
func count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		thing += "s"
	}
	return digits + " " + thing
}

// capitalized is for our own words, which are not empty and begin with an ASCII character.
func capitalized(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
