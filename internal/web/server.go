package web

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// readTimeout is how long a client may take to send a request.
	readTimeout = 10 * time.Second
	// writeTimeout leaves time to send the largest page over a poor connection.
	writeTimeout = 2 * time.Minute
	idleTimeout  = time.Minute
	// largestHeader has room for the longest query with every byte escaped, and for cookies.
	largestHeader = 64 << 10
	// stopTimeout is how long requests under way may take once the server is told to stop.
	stopTimeout = 5 * time.Second
)

// Serve answers requests until ctx ends, and then finishes those under way.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	var unused sync.Map // of connections that have sent no request yet
	server := &http.Server{
		Handler:        handler,
		ReadTimeout:    readTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: largestHeader,
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateNew {
				unused.Store(conn, nil)
			} else {
				unused.Delete(conn)
			}
		},
	}
	stopped := make(chan struct{})
	cancelStop := context.AfterFunc(ctx, func() {
		defer close(stopped)
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	})
	err := server.Serve(listener)
	if cancelStop() {
		server.Close()
		return err
	}
	// Browsers open connections ahead of need, and Shutdown would wait five seconds for them.
	for conn := range unused.Range {
		conn.(net.Conn).Close()
	}
	<-stopped
	return nil
}
