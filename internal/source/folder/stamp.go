package folder

import (
	"io/fs"
	"strconv"
	"time"
)

// stamp is a digest of a file's version. It is zero for a file written so recently that it could
// change again without its time changing.
func stamp(info fs.FileInfo) uint64 {
	changed := changeTime(info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT's resolution
	}
	if time.Since(changed).Abs() < tick {
		return 0
	}
	const multiplier = 0x9e3779b97f4a7c15 // odd, so a change of any one part changes the digest
	return (uint64(info.Size())*multiplier+uint64(info.ModTime().UnixNano()))*multiplier + uint64(changed.UnixNano())
}

// shortTime sums up a time in a few letters, since every file below a folder repeats them.
func shortTime(t time.Time) string {
	const span = 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(uint64(t.UnixMicro())%span, 36)
}
