package warc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"websearch/internal/fetch"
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
		if header, err = readFields(lines); err != nil {
			return 0, nil, err
		}
	}
	return status, header, nil
}

// readFields passes over a line that is no field, as browsers do.
func readFields(lines *textproto.Reader) (textproto.MIMEHeader, error) {
	header := textproto.MIMEHeader{}
	for {
		line, err := lines.ReadContinuedLine()
		if err != nil || line == "" {
			return header, err
		}
		if name, value, found := strings.Cut(line, ":"); found {
			header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
}

// payload undoes the codings that a response's header names, where its bytes bear that out.
func payload(in *bufio.Reader, header textproto.MIMEHeader) (io.Reader, error) {
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") && beginsWithChunk(in) {
		in = bufio.NewReader(httputil.NewChunkedReader(in))
	}
	coding := strings.ToLower(header.Get("Content-Encoding"))
	switch {
	case coding == "" || isDecoded(in):
		return in, nil
	case coding == "zstd":
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	case coding == "br":
		return brotli.NewReader(in), nil
	}
	return fetch.Decoded(in, coding)
}

// isDecoded reports whether a payload is text, or has the signature of a document. Not every
// coding has a signature of its own, but what any of them writes looks like noise.
func isDecoded(in *bufio.Reader) bool {
	const sniffed = 512
	start, _ := in.Peek(sniffed) // an error comes again with the next read
	switch fetch.MediaType(http.DetectContentType(start)) {
	case "application/octet-stream", "application/x-gzip":
		return false
	case "text/plain": // so is a little noise, by chance
		return len(start) == sniffed || utf8.Valid(start)
	}
	return true
}

func beginsWithChunk(in *bufio.Reader) bool {
	start, _ := in.Peek(longestChunkLine)
	rest := bytes.TrimLeft(start, "0123456789abcdefABCDEF")
	return len(rest) < len(start) && len(rest) > 0 && strings.IndexByte("\r\n; ", rest[0]) >= 0
}
