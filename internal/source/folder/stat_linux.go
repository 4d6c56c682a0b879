package folder

import (
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

func isInCloud(*unix.Stat_t) bool { return false }

// identify tells a folder from others that have had its path. Its time of birth does that better
// than its inode, which may be used again, or change each time that the disk is mounted.
func identify(dir string) (identity string, isMount bool) {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_BTIME|unix.STATX_INO, &stat) != nil {
		return "", false
	}
	isMount = stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
	if stat.Attributes_mask&unix.STATX_ATTR_MOUNT_ROOT == 0 { // before Linux 5.8
		var parent unix.Statx_t
		isMount = unix.Statx(unix.AT_FDCWD, filepath.Dir(dir), 0, 0, &parent) == nil &&
			(parent.Dev_major != stat.Dev_major || parent.Dev_minor != stat.Dev_minor)
	}
	if stat.Mask&unix.STATX_BTIME == 0 {
		return strconv.FormatUint(stat.Ino, 36), isMount
	}
	return shortTime(time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))), isMount
}
