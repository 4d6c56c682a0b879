package index

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"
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
	Open []*Segment
	// Damage is set if a file could not be opened. The segments that could are still in Open.
	Damage error

	catalogs      []*mappedFile
	catalogDamage error
}

// Open opens the index in dir. The error is ErrNoIndex if it has no source. A damaged source is
// no error, since the others can still answer.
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
		damaged := false
		for _, source := range manifest.Sources {
			open, err := openSource(dir, source)
			if err != nil {
				return nil, errors.Join(err, r.Close())
			}
			r.Sources, damaged = append(r.Sources, *open), damaged || open.Damage != nil
		}
		// A writer may have cleared the missing files away since the manifest was read.
		if !damaged || !r.Stale() {
			return r, nil
		}
		_ = r.Close()
	}
}

func openSource(dir string, source Source) (*OpenSource, error) {
	s := &OpenSource{Source: source}
	var failure error
	opened := func(err error) bool {
		if isDamage(err) {
			s.Damage = cmp.Or(s.Damage, err)
		} else {
			failure = cmp.Or(failure, err)
		}
		return err == nil
	}
	for _, file := range source.Catalogs {
		if catalog, err := openMapped(filepath.Join(dir, file.Name), file); opened(err) {
			s.catalogs = append(s.catalogs, catalog)
		}
	}
	if len(source.Catalogs) == 0 && len(source.Segments) > 0 {
		s.Damage = &DamageError{source.Location, "its catalog is missing"}
	}
	s.catalogDamage = s.Damage
	for _, info := range source.Segments {
		if segment, err := openSegment(dir, info); opened(err) {
			s.Open = append(s.Open, segment)
		}
	}
	if failure != nil {
		return nil, errors.Join(failure, s.Close())
	}
	return s, nil
}

// Stale reports whether the index has changed since it was opened.
func (r *Reader) Stale() bool {
	data, err := robustio.ReadFile(filepath.Join(r.dir, manifestName))
	return err != nil || !bytes.Equal(data, r.manifest) ||
		slices.ContainsFunc(r.Sources, func(s OpenSource) bool { return s.isRemoved(r.dir) })
}

// Verify checks every byte of the index.
func (r *Reader) Verify() (err error) {
	for i := range r.Sources {
		err = cmp.Or(err, r.Sources[i].Verify())
	}
	return err
}

// Verify checks every byte of the source.
func (s *OpenSource) Verify() error {
	err := s.Damage
	for _, catalog := range s.catalogs {
		err = cmp.Or(err, catalog.checkAll())
	}
	for _, segment := range s.Open {
		err = cmp.Or(err, segment.Verify())
	}
	return err
}

// Verify checks every byte of the segment.
func (s *Segment) Verify() error { return s.file.checkAll() }

// Close unmaps the files.
func (r *Reader) Close() (err error) {
	for i := range r.Sources {
		err = errors.Join(err, r.Sources[i].Close())
	}
	return err
}

// Close unmaps the source's files.
func (s *OpenSource) Close() (err error) {
	for _, catalog := range s.catalogs {
		err = errors.Join(err, catalog.close())
	}
	for _, segment := range s.Open {
		err = errors.Join(err, segment.Close())
	}
	s.Open, s.catalogs = nil, nil
	return err
}

func isDamage(err error) bool {
	_, damaged := errors.AsType[*DamageError](err)
	return damaged
}
