package index

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// A Reader is a snapshot of an index. It takes no lock, and stays whole whatever a writer does.
type Reader struct {
	Sources []OpenSource

	dir      string
	manifest []byte
}

// An OpenSource is a source with its files open.
type OpenSource struct {
	Source
	Open    []*Segment
	catalog *mappedFile
}

// Open opens the index in dir. The error is ErrNoIndex if it has no source.
func Open(dir string) (*Reader, error) {
	for {
		manifest, data, err := readManifest(dir)
		if err != nil {
			return nil, err
		}
		if manifest.Sources == nil {
			return nil, noIndex(dir)
		} else if len(manifest.Sources) == 0 {
			return nil, ErrEmptied
		}
		r := &Reader{dir: dir, manifest: data}
		if err = r.open(manifest); err == nil {
			return r, nil
		}
		_ = r.Close()
		// A writer may have cleared these files away since the manifest was read.
		if !r.Stale() {
			return nil, err
		}
	}
}

func (r *Reader) open(manifest *Manifest) error {
	r.Sources = make([]OpenSource, len(manifest.Sources))
	for i, source := range manifest.Sources {
		open := &r.Sources[i]
		open.Source = source
		var err error
		if open.catalog, err = openMapped(filepath.Join(r.dir, source.Catalog.Name), source.Catalog); err != nil {
			return err
		}
		for _, info := range source.Segments {
			segment, err := openSegment(r.dir, info)
			if err != nil {
				return err
			}
			open.Open = append(open.Open, segment)
		}
	}
	return nil
}

// Stale reports whether the index has changed since it was opened.
func (r *Reader) Stale() bool {
	data, err := os.ReadFile(filepath.Join(r.dir, manifestName))
	return err != nil || !bytes.Equal(data, r.manifest)
}

// Verify checks every byte of the index.
func (r *Reader) Verify() error {
	for _, source := range r.Sources {
		err := source.catalog.checkAll()
		for _, segment := range source.Open {
			err = cmp.Or(err, segment.file.checkAll())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close unmaps the files.
func (r *Reader) Close() error {
	var err error
	for i := range r.Sources {
		err = errors.Join(err, r.Sources[i].Close())
	}
	return err
}

// Close unmaps the source's files.
func (s *OpenSource) Close() error {
	var err error
	if s.catalog != nil {
		err = s.catalog.close()
	}
	for _, segment := range s.Open {
		err = errors.Join(err, segment.Close())
	}
	s.Open, s.catalog = nil, nil
	return err
}
