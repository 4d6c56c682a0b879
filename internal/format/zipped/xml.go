package zipped

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"websearch/internal/decode"
)

const (
	maxDepth = 256
	// maxNodes is how many elements, attributes and texts are in memory at once.
	maxNodes = 3_000_000
	// maxElements bounds the time that a file takes. A sheet has two or three for each cell.
	maxElements = 16_000_000
	// maxToken limits one tag or one run of text, which encoding/xml holds whole.
	maxToken = 4 << 20
	// nodeSize is about the memory of one node. A long text counts as several.
	nodeSize = 100
)

// Walk reads a part as XML, a piece at a time. It passes each element, still without its children,
// to enter. If that returns true, Walk goes on to the element's children. Otherwise it reads the
// element whole, and passes it to visit. A missing part is like an empty one.
func (f *File) Walk(name string, enter func(*Node) bool, visit func(*Node)) {
	f.read(name, maxUnpacked, func(r io.Reader) error {
		decoder, source := f.newDecoder(r)
		return f.walk(decoder, source, enter, visit)
	})
}

func (f *File) newDecoder(r io.Reader) (*xml.Decoder, *tokenSource) {
	source := &tokenSource{file: f, from: decode.Text(r)}
	decoder := xml.NewDecoder(bufio.NewReader(source))
	decoder.Strict = false // books use the entities of HTML
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // decode.Text has seen to UTF-16
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder, source
}

// Tree returns a whole part as XML, or nil. It counts against the limit of memory from then on.
func (f *File) Tree(name string) *Node {
	var root *Node
	kept, before := 0, f.nodes
	f.With(name, func(n *Node) { root, kept = n, f.nodes-before })
	f.nodes += kept
	return root
}

// Optional is Tree for a part that holds none of a file's text, so that damage to it loses none.
func (f *File) Optional(name string) *Node {
	partial := f.partial
	root := f.Tree(name)
	f.partial = partial
	return root
}

// RootName returns the name of a part's outermost element, and reads no further.
func (f *File) RootName(name string) (root string) {
	unpacked := f.unpacked
	f.read(name, maxUnpacked, func(r io.Reader) error {
		decoder, _ := f.newDecoder(r)
		for {
			token, err := decoder.RawToken()
			if start, ok := token.(xml.StartElement); ok || err != nil {
				root = start.Name.Local
				return err
			}
		}
	})
	f.unpacked = unpacked
	return root
}

// With passes a whole part as XML to a function that does not keep it.
func (f *File) With(name string, use func(root *Node)) {
	f.Walk(name, func(*Node) bool { return false }, use)
}

// Keep counts what a reader keeps of a Walk, in bytes, against the limit of memory.
func (f *File) Keep(bytes int) { f.hold(1 + bytes/nodeSize) }

func (f *File) hold(nodes int) int {
	if f.nodes += nodes; f.nodes > maxNodes {
		f.Exceed("%d XML elements and attributes in one table, slide or list", maxNodes)
	}
	return nodes
}

func (f *File) walk(decoder *xml.Decoder, source *tokenSource, enter func(*Node) bool, visit func(*Node)) error {
	var open []*Node // the element that is being read whole, and those inside it
	depth, held := 0, 0
	for f.err == nil {
		source.size = 0
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if depth != 0 {
				return io.ErrUnexpectedEOF
			}
			return nil
		} else if err != nil {
			return err
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				f.Exceed("%d XML elements inside one another", maxDepth)
			}
			if f.elements++; f.elements > maxElements {
				f.Exceed("%d XML elements", maxElements)
			}
			n := &Node{Name: token.Name.Local, Attrs: token.Attr}
			if last >= 0 {
				open[last].Children = append(open[last].Children, n)
			} else if enter(n) {
				continue
			}
			open = append(open, n)
			held += f.hold(1 + len(n.Attrs) + source.size/nodeSize)
		case xml.CharData:
			if last >= 0 {
				open[last].Children = append(open[last].Children, &Node{Data: string(token)})
				held += f.hold(1 + source.size/nodeSize)
			}
		case xml.EndElement:
			if depth--; last == 0 {
				visit(open[0])
				f.nodes, held = f.nodes-held, 0
			}
			open = open[:max(last, 0)]
		}
	}
	return nil
}

// A tokenSource fails when one token has taken too much from it, or the work is cancelled.
type tokenSource struct {
	file *File
	from io.Reader
	size int // read for the current token
}

func (s *tokenSource) Read(p []byte) (int, error) {
	if s.size > maxToken {
		s.file.Exceed("%d MB for one XML tag or text", maxToken>>20)
	}
	if s.file.Fail(s.file.ctx.Err()); s.file.err != nil {
		return 0, s.file.err
	}
	n, err := s.from.Read(p)
	s.size += n
	return n, err
}
