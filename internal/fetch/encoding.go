package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// Decoded undoes a Content-Encoding. A name that is no compression, such as "utf-8", is passed over.
func Decoded(body io.Reader, coding string) (io.Reader, error) {
	switch coding = strings.ToLower(strings.TrimSpace(coding)); coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		// The standard means zlib's wrapping, which many servers leave off.
		const deflateMethod, headerDivisor = 8, 31
		buffered := bufio.NewReader(body)
		if head, err := buffered.Peek(2); err == nil && head[0]&0x0f == deflateMethod && binary.BigEndian.Uint16(head)%headerDivisor == 0 {
			return zlib.NewReader(buffered)
		}
		return flate.NewReader(buffered), nil
	case "br", "zstd", "compress", "x-compress":
		return nil, fmt.Errorf("%w (%s)", ErrEncoding, coding)
	}
	return body, nil
}
