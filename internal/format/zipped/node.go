package zipped

import (
	"encoding/xml"
	"iter"
	"strconv"
	"strings"
)

// A Node is an XML element or, if it has no name, a text. Names are without their prefixes, since
// each format has several sets of namespaces. Every method takes a nil Node as an empty one.
type Node struct {
	Name     string
	Data     string // of a text
	Attrs    []xml.Attr
	Children []*Node
}

// Attr returns the value of an attribute, or "".
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, attr := range n.Attrs {
			if attr.Name.Local == name && attr.Name.Space != "xmlns" {
				return attr.Value
			}
		}
	}
	return ""
}

// Int returns an attribute that is a whole number from 0 up, or otherwise.
func (n *Node) Int(name string, otherwise int) int {
	if text := n.Attr(name); text != "" {
		if value, err := strconv.ParseInt(text, 10, 32); err == nil && value >= 0 {
			return int(value)
		}
	}
	return otherwise
}

// Child follows names down, each to the first child that has it.
func (n *Node) Child(names ...string) *Node {
	for _, name := range names {
		if n == nil {
			break
		}
		children := n.Children
		n = nil
		for _, child := range children {
			if child.Name == name {
				n = child
				break
			}
		}
	}
	return n
}

// All yields the elements of some name inside a node, but not those inside one another.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.all(name, yield) }
}

func (n *Node) all(name string, yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	for _, child := range n.Children {
		if child.Name == name && !yield(child) || child.Name != name && !child.all(name, yield) {
			return false
		}
	}
	return true
}

// First returns the first of All, or nil.
func (n *Node) First(name string) *Node {
	for found := range n.All(name) {
		return found
	}
	return nil
}

// Text returns all the text inside a node.
func (n *Node) Text() string {
	if n != nil && len(n.Children) == 1 && n.Children[0].Name == "" {
		return n.Children[0].Data
	}
	var text strings.Builder
	for piece := range n.All("") {
		text.WriteString(piece.Data)
	}
	return text.String()
}
