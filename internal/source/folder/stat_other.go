//go:build !linux && !darwin

package folder

import (
	"io/fs"
	"time"
)

func changeTime(info fs.FileInfo) time.Time { return info.ModTime() }

// identify knows nothing here, so only the root is guarded. Windows mounts a disk as a root of its
// own, or at a link, which is not followed.
func identify(string) (identity string, isMount bool) { return "", false }
