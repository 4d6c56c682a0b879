//go:build !linux && !darwin

package folder

import (
	"io/fs"
	"os"
	"path/filepath"
)

func openDirectory(name string) (*os.File, error) { return os.Open(name) }

func openFile(name string) (*os.File, error) { return os.Open(name) }

// stat looks at an entry of a directory, through any link.
func (d *directory) stat(name string) (fileStat, error) {
	info, err := os.Stat(filepath.Join(d.realPath, name))
	if err != nil {
		return fileStat{}, err
	}
	mode := info.Mode() &^ fs.ModeIrregular // as every file in OneDrive is
	return fileStat{size: info.Size(), mode: mode, modified: info.ModTime(), changed: info.ModTime(), inCloud: isInCloud(info)}, nil
}

// identify knows nothing here, so only the root is guarded. Windows mounts a disk as a root of its
// own, or at a link.
func identify(string) (identity string, isMount bool) { return "", false }
