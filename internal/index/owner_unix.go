//go:build unix

package index

import (
	"os"
	"path/filepath"
	"syscall"
)

// giveToOwner hands a file that root has just created to the owner of its directory, who would
// otherwise be locked out of their own index.
func giveToOwner(file *os.File) {
	if os.Geteuid() != 0 {
		return
	}
	if info, err := os.Stat(filepath.Dir(file.Name())); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = file.Chown(int(owner.Uid), int(owner.Gid)) // some file systems have no owners
		}
	}
}
