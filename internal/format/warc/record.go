package warc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/textproto"
	"strconv"
)

// maxHeader bounds a record's header, and the header of the HTTP response in it.
const maxHeader = 1 << 20

// ErrCutOff says that an archive ends in the middle of a record, as when a crawl was killed.
var ErrCutOff = errors.New("the archive is cut off")

var errMalformed = errors.New("the archive is damaged, or is not a WARC file")

// records reads an archive one record at a time. A record is a line such as "WARC/1.1", a header
// like HTTP's, a block of Content-Length bytes, and two line ends.
type records struct {
	budget io.LimitedReader // what may still be read of the current header or block
	in     *bufio.Reader
	block  block
}

func newRecords(archive io.Reader) *records {
	r := &records{budget: io.LimitedReader{R: archive}}
	r.in = bufio.NewReader(&r.budget)
	return r
}

// next passes over what is left of the block, and reads the next header. After the last record
// it returns io.EOF.
func (r *records) next() (textproto.MIMEHeader, error) {
	if _, err := io.Copy(io.Discard, &r.block); err != nil {
		return nil, err
	}
	r.budget.N = maxHeader
	line, err := r.in.ReadSlice('\n')
	for err == nil && len(bytes.TrimSpace(line)) == 0 {
		line, err = r.in.ReadSlice('\n')
	}
	if errors.Is(err, io.EOF) && len(bytes.TrimSpace(line)) == 0 && r.budget.N > 0 {
		return nil, io.EOF
	} else if err != nil {
		return nil, r.explain(err)
	}
	if !bytes.HasPrefix(line, []byte("WARC/")) {
		return nil, errMalformed
	}
	header, err := textproto.NewReader(r.in).ReadMIMEHeader()
	if err != nil {
		return nil, r.explain(err)
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 62)
	if err != nil {
		return nil, errMalformed
	}
	r.budget.N += int64(length)
	r.block = block{in: r.in, left: int64(length)}
	return header, nil
}

// explain says what an error in a header means for the archive.
func (r *records) explain(err error) error {
	if r.budget.N <= 0 || errors.Is(err, bufio.ErrBufferFull) {
		return errMalformed
	}
	if _, isSyntax := errors.AsType[textproto.ProtocolError](err); isSyntax {
		if _, err = r.in.Peek(1); err == nil { // otherwise the bad line is only half of one
			return errMalformed
		}
	}
	return orCutOff(err)
}

func orCutOff(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutOff
	}
	return err
}

// A block is the content of a record. It remembers an error, which concerns the whole archive.
type block struct {
	in   io.Reader
	left int64
	err  error
}

func (b *block) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	if b.left == 0 {
		return 0, io.EOF
	}
	n, err := b.in.Read(p[:min(int64(len(p)), b.left)])
	if b.left -= int64(n); b.left > 0 {
		b.err = orCutOff(err)
	}
	return n, b.err
}
