package format

import (
	"context"
	"io"

	"websearch/internal/doc"
	"websearch/internal/format/epub"
	"websearch/internal/format/holder"
	"websearch/internal/format/mail"
	"websearch/internal/format/man"
	"websearch/internal/format/office"
	"websearch/internal/format/pdf"
	"websearch/internal/format/warc"
	"websearch/internal/format/zipfile"
)

// Limits of size, in bytes after unpacking.
const (
	// MaxSize is for the types that are read into memory whole.
	MaxSize = 64 << 20
	// maxBook is for those that are mostly pictures, which their readers pass over.
	maxBook = 2 << 30
	// maxArchive is for those that are read as a stream, one page at a time.
	maxArchive = 100 << 30
)

// The rows that are no type of document, but only hold them.
const (
	mailbox    doc.Type = "mbox"
	patch      doc.Type = "patch"
	webArchive doc.Type = "warc"
)

// A row is one type of file. Its lists are in lower case, with spaces between the entries.
type row struct {
	name       doc.Type
	version    int // raise it when the reader would make something else of a file, so that pages are read again
	extensions string
	named      func(name string) bool // takes the names that no row's extension does
	mediaTypes string
	confirm    func(start []byte) bool // set if other files may have the same names
	limit      int64

	// A row has one of these. The data that read is given is reused when it returns.
	read func(ctx context.Context, data []byte, f File) (*doc.Document, error)
	open func(ctx context.Context, file io.ReaderAt, size int64) (*doc.Document, error)
	each holder.Each
}

var table = []row{
	{
		name: doc.HTML, version: 2, limit: MaxSize, read: readHTML,
		extensions: ".html .htm .xhtml .shtml",
		mediaTypes: "text/html application/xhtml+xml",
	},
	{
		name: doc.Markdown, version: 2, limit: MaxSize, read: readMarkdown,
		extensions: ".md .markdown .mdown .mkd .mdx .rmd .qmd .canvas",
		mediaTypes: "text/markdown text/x-markdown",
	},
	{
		name: doc.Man, version: 2, limit: MaxSize, read: readMan,
		extensions: ".man .mdoc", named: man.IsName, confirm: man.IsPage,
		mediaTypes: "text/troff application/x-troff-man application/x-troff text/x-troff-man",
	},
	{
		name: doc.Text, version: 2, limit: MaxSize, read: readText,
		extensions: proseExtensions + " " + texExtensions + " " + texinfoExtensions, named: isProseName,
		mediaTypes: "text/plain text/x-rst text/org text/x-org text/asciidoc",
	},
	{
		name: doc.CSV, version: 1, limit: MaxSize, read: readCSV,
		extensions: ".csv .tsv",
		mediaTypes: "text/csv text/tab-separated-values application/csv",
	},
	{
		name: doc.DOCX, version: 2, limit: maxBook, open: office.Read,
		extensions: ".docx .docm .dotx .dotm",
		mediaTypes: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
	},
	{
		name: doc.PPTX, version: 2, limit: maxBook, open: office.Read,
		extensions: ".pptx .pptm .ppsx .ppsm .potx .potm",
		mediaTypes: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
	},
	{
		name: doc.XLSX, version: 2, limit: maxBook, open: office.Read,
		extensions: ".xlsx .xlsm .xltx .xltm",
		mediaTypes: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	},
	{
		name: doc.ODT, version: 2, limit: maxBook, open: office.Read,
		extensions: ".odt .ott .odm .oth .fodt",
		mediaTypes: "application/vnd.oasis.opendocument.text",
	},
	{
		name: doc.ODP, version: 2, limit: maxBook, open: office.Read,
		extensions: ".odp .otp .odg .otg .fodp .fodg",
		mediaTypes: "application/vnd.oasis.opendocument.presentation",
	},
	{
		name: doc.ODS, version: 2, limit: maxBook, open: office.Read,
		extensions: ".ods .ots .fods",
		mediaTypes: "application/vnd.oasis.opendocument.spreadsheet",
	},
	{
		name: doc.PDF, version: 2, limit: maxBook, open: pdf.Read,
		extensions: ".pdf",
		mediaTypes: "application/pdf application/x-pdf",
	},
	{
		name: doc.EPUB, version: 2, limit: maxBook, open: epub.Read,
		extensions: ".epub",
		mediaTypes: "application/epub+zip",
	},
	{
		name: doc.Notebook, version: 2, limit: maxInMemory, read: readNotebook,
		extensions: ".ipynb",
		mediaTypes: "application/x-ipynb+json",
	},
	{
		name: doc.Message, version: 1, limit: mail.MaxSize, each: mail.Each,
		extensions: ".eml .emlx",
		mediaTypes: "message/rfc822 message/global",
	},
	{
		name: mailbox, version: 1, limit: maxArchive, each: mail.EachInMailbox,
		extensions: ".mbox .mbx",
		mediaTypes: "application/mbox",
	},
	{
		name: patch, version: 1, limit: MaxSize, each: eachInPatch,
		extensions: ".patch", confirm: mail.IsMailbox,
	},
	{
		name: doc.Zip, version: 1, limit: maxArchive, each: zipfile.Each,
		extensions: ".zip", // its media types are also given to office files
	},
	{
		name: webArchive, version: 2, limit: maxArchive, each: warc.Each,
		extensions: ".warc",
		mediaTypes: "application/warc",
	},
}
