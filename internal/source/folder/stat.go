package folder

import (
	"io/fs"
	"strconv"
	"time"
)

// A fileStat is what the system says of a file without opening it.
type fileStat struct {
	size     int64
	mode     fs.FileMode
	modified time.Time
	changed  time.Time // moves even when a build tool or an archive sets modified back
	inCloud  bool      // its bytes are not on this machine, and opening it would download them
}

// stamp is a digest of a file's version. It is zero for a file written so recently that it could
// change again without its time changing.
func (s fileStat) stamp() uint64 {
	tick := 20 * time.Millisecond
	if s.changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT's resolution
	}
	if time.Since(s.changed).Abs() < tick {
		return 0
	}
	const multiplier = 0x9e3779b97f4a7c15 // odd, so a change of any one part changes the digest
	return (uint64(s.size)*multiplier+uint64(s.modified.UnixNano()))*multiplier + uint64(s.changed.UnixNano())
}

// shortTime sums up a time in a few letters, since every file below a folder repeats them.
func shortTime(t time.Time) string {
	const span = 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(uint64(t.UnixMicro())%span, 36)
}
