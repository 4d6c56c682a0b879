package folder

import (
	"io/fs"
	"strconv"
	"time"
)

// stamp sums up a file's version. It is empty for a file written so recently that it could
// change again without its time changing.
func stamp(info fs.FileInfo) string {
	changed := changeTime(info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT's resolution
	}
	if time.Since(changed).Abs() < tick {
		return ""
	}
	return strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36) +
		" " + strconv.FormatInt(changed.UnixNano(), 36)
}

// shortTime sums up a time in a few letters, since every file below a folder repeats them.
func shortTime(t time.Time) string {
	const span = 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(uint64(t.UnixMicro())%span, 36)
}
