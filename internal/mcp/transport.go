package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswersTimeout bounds the wait for answers once the input has ended.
const lastAnswersTimeout = 10 * time.Second

// A patientTransport answers the calls that it has read before it reports the end of its input.
// The SDK would drop them, and a script that pipes its calls in would get no output.
type patientTransport struct{ sdk.IOTransport }

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	shared := &sharedWriter{out: out}
	messages := &messageReader{in: bufio.NewReader(in), out: shared}
	return &patientTransport{sdk.IOTransport{Reader: io.NopCloser(messages), Writer: shared}}
}

func (t *patientTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.IOTransport.Connect(ctx)
	return &patientConnection{Connection: connection, waiting: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, err
}

type patientConnection struct {
	sdk.Connection
	answered chan struct{}

	mu      sync.Mutex
	waiting map[jsonrpc.ID]bool
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.mu.Lock()
		c.waiting[request.ID] = true
		c.mu.Unlock()
	}
	for timeout := time.After(lastAnswersTimeout); errors.Is(err, io.EOF) && c.isBusy(); {
		select {
		case <-c.answered:
		case <-timeout:
			return nil, err
		}
	}
	return message, err
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.waiting, response.ID)
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default: // the reader has yet to see the last signal
		}
	}
	return err
}

func (c *patientConnection) isBusy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.waiting) > 0
}
