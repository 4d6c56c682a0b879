//go:build unix

package pdf

import (
	"io/fs"
	"os"
	"syscall"
)

// isOwn reports whether a folder is this user's, and closed to the writing of others. The user's
// own group may write, as many systems give each user one and set the umask to match.
func isOwn(info fs.FileInfo) bool {
	const groupWrites, othersWrite = 0o020, 0o002
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) != os.Geteuid() || info.Mode()&othersWrite != 0 {
		return false
	}
	return info.Mode()&groupWrites == 0 || stat.Gid == stat.Uid
}
