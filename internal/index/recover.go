package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// recoverManifest makes the manifest again from the latest catalog of each source.
func (w *Writer) recoverManifest() error {
	latest := map[string]Source{}
	for _, name := range filesWithSuffix(w.dir, catalogSuffix) {
		source, err := w.describedBy(name)
		if isDamage(err) {
			continue
		} else if err != nil {
			return err
		}
		if source.Sequence >= latest[source.Location].Sequence && !source.isRemoved(w.dir) {
			latest[source.Location] = source
		}
	}
	w.Recovered = true
	return w.commit(slices.AppendSeq([]Source{}, maps.Values(latest)))
}

// describedBy returns a source as it was when a catalog of it was written.
func (w *Writer) describedBy(catalog string) (source Source, err error) {
	path := filepath.Join(w.dir, catalog)
	info, err := describeFile(path)
	if err != nil {
		return source, err
	}
	file, err := openMapped(path, info)
	if err != nil {
		return source, err
	}
	defer func() { err = errors.Join(err, file.close()) }()
	err = Guard(func() error {
		head, _ := splitCatalog(file, info)
		manifest, err := decodeManifest(path, head)
		if err == nil && len(manifest.Sources) == 1 {
			source = manifest.Sources[0]
			source.Catalogs = append(source.Catalogs, info)
		}
		return err
	})
	if isDamage(err) && file.checkAll() == nil {
		err = fmt.Errorf("%s is whole, but in a format that this webSearch does not know; nothing was changed", path)
	}
	return source, err
}

// describeFile returns what a manifest would say of a checked file.
func describeFile(path string) (File, error) {
	in, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return File{}, err
	}
	var sum [4]byte
	size := int(info.Size())
	if _, err := in.ReadAt(sum[:], info.Size()-int64(len(sum))); err != nil {
		return File{}, &DamageError{path, "it is cut short"}
	}
	pages := (size + pageSize + len(sum) - 1) / (pageSize + len(sum))
	return File{Name: filepath.Base(path), Size: size - pages*len(sum), Sum: binary.LittleEndian.Uint32(sum[:])}, nil
}
