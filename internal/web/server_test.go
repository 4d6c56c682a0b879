package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"websearch/internal/search"
)

func TestRefreshDropsNoRequest(t *testing.T) {
	s := stockedSite(t, Options{})
	asking, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for range 4 {
		clients.Go(func() {
			for asking.Err() == nil {
				if r := s.get("/?q=harbour"); r.status != 200 || !strings.Contains(r.body, "<mark>harbour") {
					t.Errorf("during a refresh: %d %s", r.status, r.body)
					return
				}
			}
		})
	}
	for _, word := range []string{"puffin", "razorbill"} {
		s.add("birds", "", map[string]string{"gull1.html": "<p>A " + word + " in the harbour."})
		s.await("/?q="+word, "<mark>")
	}
}

func TestSearchStopsWhenItsClientLeaves(t *testing.T) {
	for _, path := range []string{"/?q=heron", "/api/search?q=heron"} {
		client, leave := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		s := newSite(t, Options{}, hook(func(ctx context.Context, _ search.Request) error {
			leave()
			<-ctx.Done()
			ended <- ctx.Err()
			return ctx.Err()
		})).stock("")
		request, err := http.NewRequestWithContext(client, http.MethodGet, s.URL+path, nil)
		check(t, err)
		if response, err := s.Client().Do(request); err == nil {
			response.Body.Close()
		}
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("%s: the search ended with %v", path, err)
		}
	}
}

func TestStopFinishesRequestsUnderWay(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	begun, release, served := make(chan bool), make(chan bool), make(chan error)
	go func() {
		served <- Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			begun <- true
			<-release
			fmt.Fprint(w, "cancelled: ", r.Context().Err() != nil)
		}))
	}()
	unused, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	defer unused.Close()
	busy, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	defer busy.Close()
	fmt.Fprint(busy, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	<-begun
	stop()
	if _, err := unused.Read(make([]byte, 1)); err == nil {
		t.Error("the unused connection was answered")
	}
	release <- true
	if answer, err := io.ReadAll(busy); err != nil || !strings.HasSuffix(string(answer), "cancelled: false") {
		t.Errorf("the request under way got %q, %v", answer, err)
	}
	check(t, <-served)
}

// pipes is a listener in memory, so that a test's clock can jump over the time-outs.
type pipes struct {
	net.Listener
	conns chan net.Conn
}

func (p pipes) Close() error {
	close(p.conns)
	return nil
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestSlowClientsAreCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := pipes{conns: make(chan net.Conn)}
		go func() { _ = Serve(t.Context(), listener, NewHandler(listed{}, Options{Token: token})) }()
		send := func(request string) net.Conn {
			client, server := net.Pipe()
			listener.conns <- server
			fmt.Fprint(client, request)
			return client
		}
		const whole = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
		slow := map[string]net.Conn{
			"half a header": send("GET / HTTP/1.1\r\nHost: loc"),
			"half a body":   send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\ntok"),
			"never reads":   send(whole),
		}
		response, err := http.ReadResponse(bufio.NewReader(send(whole)), nil)
		check(t, err) // others are served meanwhile
		response.Body.Close()
		time.Sleep(readTimeout + writeTimeout + time.Second)
		for name, conn := range slow {
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
				t.Errorf("%s: still connected (%v)", name, err)
			}
		}
	})
}

func TestStuckSearchesTimeOutAndGiveUpTheirTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := NewHandler(hooked{before: func(ctx context.Context, _ search.Request) error {
			<-ctx.Done()
			return ctx.Err()
		}, Engine: listed{}}, Options{})
		status := func(path string) int {
			w := httptest.NewRecorder()
			site.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
			return w.Code
		}
		start := time.Now()
		var clients sync.WaitGroup
		for range 300 {
			clients.Go(func() {
				if got := status("/api/search?q=a"); got != 503 {
					t.Errorf("status %d", got)
				}
			})
		}
		clients.Wait()
		if got := status("/"); got != 200 || time.Since(start) != searchTimeout {
			t.Errorf("status %d after %v", got, time.Since(start))
		}
	})
}
