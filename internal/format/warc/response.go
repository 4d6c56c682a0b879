package warc

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// longestChunkLine has room for a chunk's size in hexadecimal, and its line end.
const longestChunkLine = 18

// maxZstdWindow is the most that RFC 9659 lets a server ask of a browser.
const maxZstdWindow = 8 << 20

// readHeader stands in for http.ReadResponse, which refuses "HTTP/2 200" and believes headers that
// crawlers leave as they were when they store a payload decoded.
func readHeader(in *bufio.Reader) (status int, header textproto.MIMEHeader, err error) {
	lines := textproto.NewReader(in)
	for status < http.StatusOK { // "103 Early Hints" comes before the real answer
		line, err := lines.ReadLine()
		if err != nil {
			return 0, nil, err
		}
		fields := strings.Fields(line)
		if len(fields) < 2 || !strings.HasPrefix(fields[0], "HTTP/") {
			return 0, nil, errors.New("it has no status line")
		}
		if status, err = strconv.Atoi(fields[1]); err != nil {
			return 0, nil, errors.New("it has no status code")
		}
		if header, err = lines.ReadMIMEHeader(); err != nil {
			return 0, nil, err
		}
	}
	return status, header, nil
}

// payload undoes the codings that a response's header names, where its bytes bear that out.
func payload(in *bufio.Reader, header textproto.MIMEHeader) (io.Reader, error) {
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") && beginsWithChunk(in) {
		in = bufio.NewReader(httputil.NewChunkedReader(in))
	}
	start, _ := in.Peek(2) // an error comes again with the next read
	switch coding := strings.ToLower(header.Get("Content-Encoding")); coding {
	case "gzip", "x-gzip":
		if string(start) == "\x1f\x8b" {
			return gzip.NewReader(in)
		}
	case "deflate":
		return zlib.NewReader(in)
	case "zstd":
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	case "br":
		return nil, fmt.Errorf("it was archived in the %s encoding, which is not read", coding)
	}
	return in, nil
}

func beginsWithChunk(in *bufio.Reader) bool {
	start, _ := in.Peek(longestChunkLine)
	rest := bytes.TrimLeft(start, "0123456789abcdefABCDEF")
	return len(rest) < len(start) && len(rest) > 0 && strings.IndexByte("\r\n; ", rest[0]) >= 0
}
