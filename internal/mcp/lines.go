package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A messageReader passes on the lines that are messages, and answers each other one with an error.
// The SDK would end the session at the first of those.
type messageReader struct {
	in      *bufio.Reader
	out     io.Writer
	pending []byte
	err     error
}

func (r *messageReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		var line []byte
		line, r.err = r.in.ReadBytes('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case len(line) == 0:
		case !json.Valid(line):
			r.refuse(jsonrpc.CodeParseError, "that line is not JSON")
		case !isMessage(line):
			r.refuse(jsonrpc.CodeInvalidRequest, "that line is not a JSON-RPC 2.0 message")
		default:
			r.pending = append(r.pending, line...)
			r.pending = append(r.pending, '\n')
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *messageReader) refuse(code int, message string) {
	fmt.Fprintf(r.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
}

// isMessage also takes a batch, which older versions of the protocol allow.
func isMessage(line []byte) bool {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil {
		batch = []json.RawMessage{line}
	}
	for _, one := range batch {
		if _, err := jsonrpc.DecodeMessage(one); err != nil {
			return false
		}
	}
	return len(batch) > 0
}

// A sharedWriter keeps the SDK's messages and ours whole, and stays open.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}

func (*sharedWriter) Close() error { return nil }
