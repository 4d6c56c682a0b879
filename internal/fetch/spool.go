package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// spoolStep is how much of a body may stay in memory, if it can be spooled. It is also how much of
// such a body must arrive to earn a request its time again.
const spoolStep = 4 << 20

// A Spool is a body in a private temporary file, which Close deletes.
type Spool struct {
	*io.SectionReader
	file *os.File
}

// Close deletes the file. A nil Spool has none.
func (s *Spool) Close() {
	if s != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// readOrSpool reads a small body into buffer, and a large one into a Spool. It calls advanced after each step.
func (r *Response) readOrSpool(buffer []byte, body io.Reader, size, limit int64, advanced func()) (err error) {
	if r.Body, err = read(buffer, body, size, spoolStep); !errors.Is(err, ErrTooLarge) {
		return err
	}
	body = io.MultiReader(bytes.NewReader(r.Body[:spoolStep+1]), body) // with the byte that was one too many
	r.Body = r.Body[:0]
	file, err := os.CreateTemp("", "webSearch-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // where an open file can be deleted, not even a kill leaves it behind
	spool := &Spool{file: file}
	for size = 0; err == nil && size <= limit; advanced() {
		var n int64
		n, err = io.CopyN(file, body, spoolStep)
		size += n
	}
	if size > limit {
		err = fmt.Errorf("%w of %s", ErrTooLarge, sizeText(int(limit)))
	}
	if !errors.Is(err, io.EOF) {
		spool.Close()
		return err
	}
	spool.SectionReader, r.Spool = io.NewSectionReader(file, 0, size), spool
	return nil
}
