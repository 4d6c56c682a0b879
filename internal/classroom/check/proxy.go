package check

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const longestRequest = 1 << 20

// A proxy serves a web on loopback, so that its URLs need no port. It passes no request on.
// net/http's server will not do: it refuses the stray % that curl sends.
type proxy struct {
	web     *web
	url     *url.URL
	cancel  context.CancelFunc
	serving sync.WaitGroup

	mutex  sync.Mutex
	last   string
	served map[string]bool
}

// requests is what a proxy was asked for.
type requests struct {
	lastRequest string   // the latest URL, if any
	served      []string // the names of the web's pages
}

func startProxy(ctx context.Context, web *web) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{web: web, served: map[string]bool{}, url: &url.URL{Scheme: "http", Host: listener.Addr().String()}}
	ctx, p.cancel = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { listener.Close() })
	p.serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			p.serving.Go(func() {
				defer conn.Close()
				defer context.AfterFunc(ctx, func() { conn.Close() })()
				p.serve(conn)
			})
		}
	})
	return p, nil
}

func (p *proxy) stop() requests {
	p.cancel()
	p.serving.Wait()
	return requests{p.last, slices.Collect(maps.Keys(p.served))}
}

// serve answers one request. For a host that cannot be reached, it hangs up.
func (p *proxy) serve(conn net.Conn) {
	request := textproto.NewReader(bufio.NewReader(io.LimitReader(conn, longestRequest)))
	line, _ := request.ReadLine()
	fields := strings.Fields(line)
	if _, err := request.ReadMIMEHeader(); err != nil || len(fields) != 3 {
		return
	}
	method, address := fields[0], fields[1]
	name, reachable := p.web.locate(address)
	exists := reachable && p.web.has(name)
	p.mutex.Lock()
	p.last = address
	if exists {
		p.served[name] = true
	}
	p.mutex.Unlock()

	if !reachable || method != http.MethodGet && method != http.MethodHead {
		return
	}
	head, body := p.web.answer(name)
	head.header.Del("Transfer-Encoding")
	head.header.Set("Content-Length", strconv.Itoa(len(body)))
	head.header.Set("Connection", "close")
	out := bufio.NewWriter(conn)
	defer out.Flush() // a client that has left is no fault of the web's
	fmt.Fprintf(out, "HTTP/1.1 %d %s\r\n", head.status, http.StatusText(head.status))
	_ = head.header.Write(out)
	fmt.Fprint(out, "\r\n")
	if method == http.MethodGet {
		_, _ = out.Write(body)
	}
}
