//go:build linux || darwin

package folder

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// openDirectory does not wait if a pipe has just taken a folder's place.
func openDirectory(name string) (*os.File, error) { return openUnpolled(name, unix.O_DIRECTORY) }

func openFile(name string) (*os.File, error) { return openUnpolled(name, 0) }

// openUnpolled spares the calls with which os.Open tries to add a file to the poller.
func openUnpolled(name string, flags int) (*os.File, error) {
	flags |= unix.O_RDONLY | unix.O_CLOEXEC
	descriptor, err := unix.Open(name, flags, 0)
	for errors.Is(err, unix.EINTR) {
		descriptor, err = unix.Open(name, flags, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// stat looks at an entry of an open directory, through any link. It spares the system the path to it.
func (d *directory) stat(name string) (fileStat, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(int(d.handle.Fd()), name, &stat, 0)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(int(d.handle.Fd()), name, &stat, 0)
	}
	if err != nil {
		return fileStat{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	mode := fs.FileMode(stat.Mode) & fs.ModePerm
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		mode |= fs.ModeIrregular
	}
	return fileStat{
		size: stat.Size, mode: mode, inCloud: isInCloud(&stat),
		modified: time.Unix(stat.Mtim.Unix()), changed: time.Unix(stat.Ctim.Unix()),
	}, nil
}
