package folder

import (
	"io/fs"
	"path/filepath"
	"syscall"
	"time"
)

// changeTime moves even when a build tool or an archive sets the modification time back.
func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}

// identify tells a folder from others that have had its path, by its time of birth.
func identify(dir string) (identity string, isMount bool) {
	var stat, parent syscall.Stat_t
	if syscall.Stat(dir, &stat) != nil || syscall.Stat(filepath.Dir(dir), &parent) != nil {
		return "", false
	}
	return shortTime(time.Unix(stat.Birthtimespec.Unix())), stat.Dev != parent.Dev
}
