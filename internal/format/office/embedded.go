package office

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"path"
	"strings"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/html"
	"websearch/internal/format/zipped"
)

// deepestPackage is how many office files may lie inside one another.
const deepestPackage = 2

// isNew reports whether a part is asked for for the first time. Parts may name one another in a circle.
func (w *writer) isNew(name string) bool {
	if w.seen[name] {
		return false
	}
	w.seen[name] = true
	return true
}

// embedded writes an office file that lies inside this one, such as a sheet pasted into a slide.
// Other objects are in their programs' binary formats.
func (w *writer) embedded(name string) {
	switch path.Ext(name) {
	case ".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".pptx", ".sldx":
		if w.isNew(name) {
			w.embeddedPackage(name)
		}
	}
}

func (w *writer) embeddedPackage(name string) {
	if w.packages == deepestPackage {
		return
	}
	w.endBlock()
	outer, state := w.file, w.packageState
	document, role, hidden := w.document, w.out.Role, w.out.Hidden
	outer.Inside(name, func(inner *zipped.File) {
		w.file, w.packageState = inner, packageState{seen: map[string]bool{}, packages: state.packages + 1}
		w.apart(func() { readOOXML(w) })
	})
	w.file, w.packageState = outer, state
	w.document, w.out.Role, w.out.Hidden = document, role, hidden
}

// imported writes a file that Word converts when it opens the document: another document, a web
// page, alone or in MHTML, or text.
func (w *writer) imported(name string) {
	if name != "" && w.file.Expect(name) && w.isNew(name) {
		w.file.Try(func() { w.importedText(name, w.file.Bytes(name)) })
	}
}

func (w *writer) importedText(name string, data []byte) {
	contentType := ""
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		w.embeddedPackage(name)
		return
	case !w.spend(len(data)):
		return
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		w.file.PassOver("%s is in RTF, which is not read", name)
		return
	case path.Ext(name) == ".txt":
		text, _ := decode.Plain(data, "")
		for line := range strings.Lines(string(text)) {
			w.out.Add(doc.Paragraph, 0, line)
		}
		return
	}
	if page, pageType, ok := pageInMHTML(data); ok {
		data, contentType = page, pageType
	}
	page, _ := decode.HTML(data, contentType)
	w.endBlock()
	role, hidden := w.out.Role, w.out.Hidden
	w.file.Fail(html.Append(w.ctx, &w.out, page))
	w.out.Role, w.out.Hidden = role, hidden
}

// pageInMHTML returns the first part of a page that was saved with its pictures, as in mail.
func pageInMHTML(data []byte) (page []byte, contentType string, ok bool) {
	message, err := mail.ReadMessage(bytes.NewReader(bytes.TrimLeft(data, "\uFEFF \r\n")))
	if err != nil || message.Header.Get("Content-Type") == "" {
		return nil, "", false
	}
	header, body := message.Header.Get, message.Body
	if _, parameters, _ := mime.ParseMediaType(header("Content-Type")); parameters["boundary"] != "" {
		first, err := multipart.NewReader(body, parameters["boundary"]).NextRawPart()
		if err != nil {
			return nil, "", false
		}
		header, body = first.Header.Get, first
	}
	switch strings.ToLower(header("Content-Transfer-Encoding")) {
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	page, err = io.ReadAll(body)
	return page, header("Content-Type"), err == nil
}
