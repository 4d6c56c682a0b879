// Package nginx runs a real nginx on loopback, with a configuration of its own.
package nginx

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"websearch/internal/weburl"
)

// configuration takes the address and what to serve there. Other paths are below nginx's prefix.
const configuration = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	types { text/html html; text/plain txt; text/css css; }
	default_type application/octet-stream;
	log_format brief '$status $request_uri';
	access_log access.log brief;
	client_body_temp_path temp;
	proxy_temp_path temp;
	fastcgi_temp_path temp;
	uwsgi_temp_path temp;
	scgi_temp_path temp;
	sendfile on;
	server {
		listen %s;
		log_not_found off;
		%s
	}
}
`

// A Server is a running nginx.
type Server struct {
	URL string

	work, root, log string
	process         *exec.Cmd
}

// ErrNotInstalled means that there is no nginx to run.
var ErrNotInstalled = errors.New("nginx is not installed; on Debian: apt install nginx-light")

// Start serves root, and keeps its own files in work.
func Start(work, root string) (*Server, error) {
	server, err := StartWith(work, fmt.Sprintf("root %q; location = /sitemap.xml { alias sitemap.txt; }", root))
	if err == nil {
		server.root = root
	}
	return server, err
}

// StartWith is Start for any directives of a server block.
func StartWith(work, directives string) (*Server, error) {
	program, err := exec.LookPath("nginx")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/nginx"); err != nil {
			return nil, ErrNotInstalled
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	listener.Close()
	if err := os.WriteFile(filepath.Join(work, "nginx.conf"), fmt.Appendf(nil, configuration, address, directives), 0o600); err != nil {
		return nil, err
	}
	server := &Server{
		work: work, URL: "http://" + address + "/", log: filepath.Join(work, "access.log"),
		process: exec.Command(program, "-p", work, "-c", "nginx.conf", "-e", "stderr"),
	}
	server.process.Stderr = os.Stderr
	if err := server.process.Start(); err != nil {
		return nil, err
	}
	for range 250 {
		if connection, err := net.Dial("tcp", address); err == nil {
			return server, connection.Close()
		}
		time.Sleep(20 * time.Millisecond)
	}
	server.Stop()
	return nil, errors.New("nginx did not start")
}

// WriteSitemap lists the pages, so that a crawl finds those that nothing links to.
func (n *Server) WriteSitemap() error {
	var list []byte
	err := fs.WalkDir(os.DirFS(n.root), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".html") {
			list = fmt.Appendln(list, n.URL+weburl.EscapePath(path))
		}
		return err
	})
	return errors.Join(err, os.WriteFile(filepath.Join(n.work, "sitemap.txt"), list, 0o600))
}

// Stop ends the server and waits for it.
func (n *Server) Stop() {
	if n.process.Process.Signal(syscall.SIGTERM) != nil {
		_ = n.process.Process.Kill()
	}
	_ = n.process.Wait()
}

// Traffic is what the server saw of one run.
type Traffic struct{ Requests, Repeats, Bodies int }

// Watch reads the requests that run makes from nginx's log.
func (n *Server) Watch(run func() error) (Traffic, error) {
	if err := errors.Join(os.Truncate(n.log, 0), run()); err != nil {
		return Traffic{}, err
	}
	log, err := os.ReadFile(n.log)
	var t Traffic
	seen := map[string]bool{}
	for line := range strings.Lines(string(log)) {
		status, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if t.Requests++; seen[path] {
			t.Repeats++
		}
		if seen[path] = true; status == "200" && path != "/robots.txt" && !strings.Contains(path, "sitemap") {
			t.Bodies++
		}
	}
	return t, err
}
