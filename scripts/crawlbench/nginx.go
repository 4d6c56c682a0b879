package main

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

	"websearch/internal/crawl"
)

// configuration takes the address and the root. Other paths are below nginx's prefix.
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
		root %q;
		log_not_found off;
		location = /sitemap.xml { alias sitemap.txt; }
	}
}
`

type nginx struct {
	url     string
	log     string
	process *exec.Cmd
}

// startNginx serves root, and keeps its own files in work.
func startNginx(work, root string) (*nginx, error) {
	program, err := exec.LookPath("nginx")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/nginx"); err != nil {
			return nil, errors.New("nginx is not installed; on Debian: apt install nginx-light")
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	listener.Close()
	if err := os.WriteFile(filepath.Join(work, "nginx.conf"), fmt.Appendf(nil, configuration, address, root), 0o600); err != nil {
		return nil, err
	}
	server := &nginx{
		url: "http://" + address + "/", log: filepath.Join(work, "access.log"),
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
	server.stop()
	return nil, errors.New("nginx did not start")
}

// writeSitemap lists the pages below root, so that a crawl finds those that nothing links to.
func (n *nginx) writeSitemap(work, root string) error {
	var list []byte
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".html") {
			list = fmt.Appendln(list, n.url+crawl.EscapePath(path))
		}
		return err
	})
	return errors.Join(err, os.WriteFile(filepath.Join(work, "sitemap.txt"), list, 0o600))
}

func (n *nginx) stop() {
	if n.process.Process.Signal(syscall.SIGTERM) != nil {
		_ = n.process.Process.Kill()
	}
	_ = n.process.Wait()
}

// traffic is what the server saw of one run.
type traffic struct{ requests, repeats, bodies int }

// watch reads the requests that run makes from nginx's log.
func (n *nginx) watch(run func() error) (traffic, error) {
	if err := errors.Join(os.Truncate(n.log, 0), run()); err != nil {
		return traffic{}, err
	}
	log, err := os.ReadFile(n.log)
	var t traffic
	seen := map[string]bool{}
	for line := range strings.Lines(string(log)) {
		status, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if t.requests++; seen[path] {
			t.repeats++
		}
		if seen[path] = true; status == "200" && path != "/robots.txt" && !strings.Contains(path, "sitemap") {
			t.bodies++
		}
	}
	return t, err
}
