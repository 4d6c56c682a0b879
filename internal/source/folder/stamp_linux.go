package folder

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime moves even when a build tool or an archive sets the modification time back.
func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return info.ModTime()
}
