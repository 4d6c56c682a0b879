package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/term"
)

// Streams are a process's standard input, output and error.
type Streams struct {
	In  io.Reader
	Out io.Writer
	Err io.Writer
}

func (s Streams) warnLine(message string) { fmt.Fprintf(s.Err, "webSearch: warning: %s\n", message) }

func isTerminalStream(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// sameFile reports whether two streams lead to one file, pipe or terminal.
func sameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) (info fs.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // nil on failure, which is the same as nothing
		}
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

// isClosedPipe reports whether err says that the output's reader has gone, as `head` does.
// On Unix, SIGPIPE has usually ended the process before this is asked.
func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	pathErr, ok := errors.AsType[*fs.PathError](err) // a socket's errors are of another type
	if !ok || pathErr.Op != "write" {
		return false
	}
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}
