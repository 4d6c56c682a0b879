package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	netmail "net/mail"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-message/textproto"

	"websearch/internal/decode"
	"websearch/internal/doc"
)

const maxHeader = 1 << 20

// A header is that of a message or of one of its parts.
type header struct{ textproto.Header }

var lineReaders = sync.Pool{New: func() any { return new(bufio.Reader) }}

// splitHeader returns a header and what follows it. A line that is no field ends the header and
// begins the body, as it does for most mail programs, where the library would refuse the message.
func splitHeader(data []byte) (h header, body []byte, err error) {
	end := headerLength(data)
	if end > maxHeader {
		return h, nil, fmt.Errorf("%w of %d MB for a header", doc.ErrTooLarge, maxHeader>>20)
	}
	lines, _ := lineReaders.Get().(*bufio.Reader)
	defer lineReaders.Put(lines)
	lines.Reset(bytes.NewReader(data[:end]))
	h.Header, err = textproto.ReadHeader(lines)
	lines.Reset(nil) // or the pool would keep the message
	body = data[end:]
	if blank, rest := cutLine(body); len(blank) == 0 {
		body = rest
	}
	return h, body, err
}

// headerLength returns the length of the fields that data begins with.
func headerLength(data []byte) (length int) {
	for line := range bytes.Lines(data) {
		continues := length > 0 && (line[0] == ' ' || line[0] == '\t')
		if !continues && fieldName(line) == nil {
			break
		}
		length += len(line)
	}
	return length
}

// fieldName returns the name of the field that a line begins, or nil.
func fieldName(line []byte) []byte {
	name, _, found := bytes.Cut(line, []byte(":"))
	name = bytes.TrimRight(name, " \t")
	if !found || len(name) == 0 {
		return nil
	}
	for _, c := range name {
		if c <= ' ' || c > '~' {
			return nil
		}
	}
	return name
}

// cutLine returns the first line without its end, and what follows that.
func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

func (h header) summary() *doc.Mail {
	m := &doc.Mail{
		From: strings.Join(h.people("From"), ", "),
		To:   h.people("To"),
		Cc:   append(h.people("Cc"), h.people("Bcc")...),
		Sent: h.date(),
		ID:   firstID(h.Get("Message-Id")),
	}
	references := h.Get("References")
	lastReference := references[max(0, strings.LastIndexByte(references, '<')):]
	m.InReplyTo = firstID(cmp.Or(h.Get("In-Reply-To"), lastReference))
	return m
}

func firstID(value string) string {
	if _, inside, found := strings.Cut(value, "<"); found {
		value, _, _ = strings.Cut(inside, ">")
	}
	return doc.ShortLine(value)
}

// Python's email package, and some programs for Windows, name a charset as their own libraries do.
var codecNames = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("eucgb2312_cn", "gb2312", "big5_tw", "big5", "cp932", "shift_jis", "cp936", "gbk", "cp949", "euc-kr",
		"euc_", "euc-", "utf_", "utf-", "latin_1", "latin1", "latin-1", "latin1")
})

// declaring returns a Content-Type for package decode, with any label of a charset, or none.
func declaring(charset string) string {
	return "text/plain; charset=" + codecNames().Replace(strings.ToLower(charset))
}

func toUTF8(text []byte, charset string) []byte {
	text, _ = decode.Plain(text, declaring(charset))
	return text
}

var encodedWords = mime.WordDecoder{CharsetReader: func(charset string, input io.Reader) (io.Reader, error) {
	text, err := io.ReadAll(input)
	return bytes.NewReader(toUTF8(text, charset)), err
}}

// decodeWords undoes RFC 2047, and returns one line.
func decodeWords(value string) string {
	decoded, _ := encodedWords.DecodeHeader(value) // only a CharsetReader fails
	return doc.ShortLine(decoded)
}

// unescaped returns a value in UTF-8. Old programs wrote headers in the charset of the body.
func (h header) unescaped(value string) string {
	if utf8.ValidString(value) && !strings.Contains(value, "\x1b") { // ISO-2022-JP is ASCII with escapes
		return value
	}
	text, _ := decode.Plain([]byte(value), h.Get("Content-Type"))
	return string(text)
}

func (h header) text(key string) string { return decodeWords(h.unescaped(h.Get(key))) }

// people returns those in a field. One that is malformed is kept whole, so that it is still found.
func (h header) people(key string) (people []string) {
	parser := netmail.AddressParser{WordDecoder: &encodedWords}
	for _, value := range h.Values(key) {
		value = h.unescaped(value)
		list, err := parser.ParseList(value)
		if whole := decodeWords(value); err != nil && whole != "" {
			people = append(people, whole)
		}
		for _, person := range list {
			name := decodeWords(person.Name) // many programs encode a name inside quotation marks
			if name == "" || name == person.Address {
				people = append(people, doc.ShortLine(person.Address))
			} else {
				people = append(people, name+" <"+doc.ShortLine(person.Address)+">")
			}
		}
	}
	return people
}

// The library takes the names of zones that RFC 5322 keeps from older mail for UTC.
var americanZones = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" EST", " -0500", " EDT", " -0400", " CST", " -0600", " CDT", " -0500",
		" MST", " -0700", " MDT", " -0600", " PST", " -0800", " PDT", " -0700")
})

// date returns when a message was sent or, if it does not say, when it was received.
func (h header) date() time.Time {
	received := h.Get("Received")
	for _, value := range []string{h.Get("Date"), received[strings.LastIndexByte(received, ';')+1:]} {
		value, _, _ = strings.Cut(value, "(")
		value = strings.TrimSpace(value)
		if !strings.ContainsAny(value, "+-") {
			value = americanZones().Replace(value)
		}
		if date, err := netmail.ParseDate(value); err == nil {
			return date
		}
		for _, layout := range []string{"Mon, 2 Jan 2006 15:04:05", time.ANSIC, time.RFC3339} {
			if date, err := time.Parse(layout, value); err == nil {
				return date
			}
		}
	}
	return time.Time{}
}

// kind returns a field's value without its parameters, such as "text/plain" or "attachment".
func (h header) kind(key string) string {
	value, _, _ := strings.Cut(h.Get(key), ";")
	return strings.ToLower(strings.TrimSpace(value))
}

var (
	// The first part of an RFC 2231 value, which names its charset.
	charsetOfValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\*\s*=\s*"?)([\w.:-]*)'`) })
	anyParameter   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w*-]+)\s*=\s*(?:"([^"]*)|([^;]*))`) })
)

// parameter returns a parameter of a field. The library reads RFC 2231 values in UTF-8 alone, so
// it is told that they are, and their bytes are converted afterwards.
func (h header) parameter(key, name string) string {
	field, charset := h.unescaped(h.Get(key)), ""
	if strings.Contains(field, "*") {
		if match := charsetOfValue().FindStringSubmatch(field); match != nil {
			charset = match[2]
			field = charsetOfValue().ReplaceAllString(field, "${1}utf-8'")
		}
	}
	_, parameters, err := mime.ParseMediaType(field)
	if err == nil && charset != "" {
		return string(toUTF8([]byte(parameters[name]), charset))
	}
	if err == nil || field == "" {
		return parameters[name]
	}
	for _, match := range anyParameter().FindAllStringSubmatch(field, -1) { // such as a name with spaces and no quotation marks
		if strings.EqualFold(match[1], name) {
			return strings.TrimSpace(match[2] + match[3])
		}
	}
	return ""
}
