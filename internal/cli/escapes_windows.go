package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks a console to obey escape sequences, which it otherwise prints.
func enableEscapes(out io.Writer) bool {
	file, ok := out.(*os.File)
	var mode uint32
	return ok && windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) == nil &&
		windows.SetConsoleMode(windows.Handle(file.Fd()), mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
