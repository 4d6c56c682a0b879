package folder

import (
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func isInCloud(stat *unix.Stat_t) bool { return stat.Flags&unix.SF_DATALESS != 0 }

// identify tells a folder from others that have had its path, by its time of birth.
func identify(dir string) (identity string, isMount bool) {
	var stat, parent syscall.Stat_t
	if syscall.Stat(dir, &stat) != nil || syscall.Stat(filepath.Dir(dir), &parent) != nil {
		return "", false
	}
	return shortTime(time.Unix(stat.Birthtimespec.Unix())), stat.Dev != parent.Dev
}
