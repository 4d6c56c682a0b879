package indexer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"

	"websearch/internal/index"
	"websearch/internal/source"
)

// A Spec is what a user asked to have indexed.
type Spec struct {
	Location string         `json:"location"` // an absolute path, or a URL without credentials
	Options  source.Options `json:"options"`
	Private  bool           `json:"private,omitempty"` // it was crawled with credentials
}

// A savedSpec is a Spec as the index holds it. Formats 1 and 2 gave no number.
type savedSpec struct {
	Spec
	Format int `json:"format"`
}

// SpecOf returns what a source of an index was last indexed with.
func SpecOf(saved index.Source) (Spec, error) {
	var spec savedSpec
	if err := json.Unmarshal(saved.Spec, &spec); err != nil {
		return Spec{}, fmt.Errorf("the saved options of %s cannot be read: %w", saved.Location, err)
	}
	if spec.Format == 0 {
		return convertOldSpec(spec.Spec), nil
	}
	return spec.Spec, nil
}

// Specs returns the spec of each source.
func Specs(sources []index.Source) (specs []Spec, err error) {
	specs = make([]Spec, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		specs[i], err = SpecOf(sources[i])
	}
	return specs, err
}

func (s Spec) encode() []byte {
	data, _ := json.Marshal(savedSpec{s, index.FormatVersion}) // nothing in it can fail
	return data
}

func (s Spec) equal(other Spec) bool { return bytes.Equal(s.encode(), other.encode()) }

// applyTo returns a source of the index with this spec.
func (s Spec) applyTo(saved index.Source) index.Source {
	saved.Location, saved.BaseURL, saved.Spec = s.Location, s.Options.BaseURL, s.encode()
	saved.FollowLinks = s.Options.FollowLinks
	return saved
}

// realPath returns where the location leads, or "" if it goes through no symbolic link.
func (s Spec) realPath() string {
	resolved, err := filepath.EvalSymlinks(s.Location)
	if err != nil || resolved == s.Location {
		return ""
	}
	return resolved
}
