package man

import (
	"math"
	"strings"

	"websearch/internal/doc"
)

// A column is the format of one cell.
type column struct {
	font font
	span uint8 // how many more columns it covers
}

// table reads a tbl table, up to its .TE.
func (p *parser) table() {
	if !p.enter() {
		return
	}
	defer p.leave()
	p.flush()
	p.closeEnded()
	lists, noFill := p.lists, p.noFill
	p.lists, p.noFill, p.afterLine = nil, false, nil
	p.out.Open(doc.Container{Shape: doc.Table})

	separator, formats := p.tableFormats("\t")
	for first := true; p.more() && !p.atSection(); {
		line := p.expand(p.next())
		name, _, isControl := control(line)
		if name == "TE" {
			break
		}
		switch {
		case name == "T&":
			_, formats = p.tableFormats(separator)
		case isControl && (name == "" || !isDigit(name[0])), line == "", isRule(line):
		default:
			p.tableRow(line, separator, formats[0], first)
			if first = false; len(formats) > 1 {
				formats = formats[1:]
			}
		}
	}
	p.out.Close()
	p.lists, p.noFill = lists, noFill
}

// atSection reports whether the next line is a heading, which ends a table that was left open.
func (p *parser) atSection() bool {
	return strings.HasPrefix(p.in.rest, ".SH") || strings.HasPrefix(p.in.rest, ".Sh")
}

func isRule(text string) bool {
	text = strings.TrimSpace(text)
	return text == "_" || text == "=" || text == `\_`
}

// tableFormats reads the options, and the format of each row. The last stands for all later rows.
func (p *parser) tableFormats(separator string) (string, [][]column) {
	var formats [][]column
	for done := false; !done && p.more() && !p.atSection(); {
		line := strings.TrimSpace(p.next())
		if options, rest, found := strings.Cut(line, ";"); found {
			_, tab, _ := strings.Cut(strings.ReplaceAll(options, " (", "("), "tab(")
			if line = rest; tab != "" {
				separator = tab[:1]
			}
		}
		if name, _, _ := control(line); name != "" {
			continue
		}
		line, done = strings.CutSuffix(line, ".")
		for format := range strings.SplitSeq(line, ",") {
			if strings.Trim(format, "-_=| \t") != "" && p.spend(len(format), 0) { // a row of rules takes no data
				formats = append(formats, columns(format))
			}
		}
	}
	if formats == nil {
		formats = [][]column{nil}
	}
	return separator, formats
}

// columns reads a format such as "lb s | lw(2i) nfI".
func columns(format string) []column {
	var row []column
	for format != "" {
		key, last := format[0], len(row)-1
		switch format = format[1:]; {
		case strings.IndexByte("lLrRcCnNaA^_-=", key) >= 0:
			row = append(row, column{})
		case last < 0:
		case key == '(':
			_, format, _ = strings.Cut(format, ")")
		case key == 'p' || key == 'v':
			format = strings.TrimLeft(format, "+-")
		case key == 's' || key == 'S':
			row[last].span = min(row[last].span+1, math.MaxUint8-1)
		case strings.IndexByte("bBiI", key) >= 0:
			row[last].font |= fontNamed(strings.ToUpper(string(key)))
		case key == 'f' || key == 'F':
			var name string
			if name, format = escapeName(format); name == "C" && format != "" && isLetter(format[0]) {
				name, format = name+format[:1], format[1:]
			}
			row[last].font = fontNamed(name)
		}
	}
	return row
}

func (p *parser) tableRow(line, separator string, format []column, first bool) {
	next, _, _ := strings.Cut(p.in.rest, "\n")
	isHeader := first && (isRule(next) || len(format) > 0 && format[0].font == bold && format[len(format)-1].font == bold)
	p.out.Open(doc.Container{Shape: doc.Row})
	for i, more := 0, true; (more || i < len(format)) && p.spend(1, 0); i++ {
		cell := doc.Container{Shape: doc.Cell}
		if isHeader {
			cell.Shape = doc.HeaderCell
		}
		if p.font = 0; i < len(format) {
			if p.font = format[i].font; format[i].span > 0 {
				cell.Columns = format[i].span + 1
			}
		}
		p.out.Open(cell)
		var text string
		if text, line, more = strings.Cut(line, separator); !more && strings.TrimSpace(text) == "T{" {
			_, line, more = strings.Cut(p.textBlock(), separator)
		} else if !isRule(text) {
			p.write(text)
		}
		p.endLists(0)
		p.closeEnded()
		p.font, p.noFill, p.joined = 0, false, false
		p.out.Close()
	}
	p.out.Close()
}

// textBlock reads a cell of several lines, and returns what follows its T}.
func (p *parser) textBlock() string {
	for p.more() && !p.atSection() && !strings.HasPrefix(p.in.rest, ".TE") {
		line := p.expand(p.next())
		if rest, ok := strings.CutPrefix(line, "T}"); ok {
			return rest
		}
		p.line(line)
	}
	return ""
}
