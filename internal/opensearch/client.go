// Package opensearch publishes an index to an OpenSearch cluster, and searches it there.
//
// The cluster only stores pages and finds candidates. Their words and outlines are those of the
// local index's segments, and package search ranks them, so the two back ends give the same answers.
package opensearch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/segmentio/encoding/json"

	"websearch/internal/decode"
	"websearch/internal/fetch"
	"websearch/internal/printable"
)

// The environment variables that a Cluster reads.
const (
	usernameVariable = "OPENSEARCH_USERNAME"
	passwordVariable = "OPENSEARCH_PASSWORD"
	caVariable       = "OPENSEARCH_CA_FILE"
)

const (
	connectTimeout = 10 * time.Second
	// requestTimeout is longer than the minute that the server waits for a shard.
	requestTimeout = 3 * time.Minute
	// longestName leaves room for what indexName adds, within the server's 255 bytes.
	longestName = 128
	// largestReply is room for the text of a batch of the largest pages.
	largestReply = 1 << 30
)

// object is a JSON object.
type object = map[string]any

// A Cluster is one alias on one cluster. It is a search.Backend, and can be published to.
type Cluster struct {
	server string // up to the slash before the alias
	alias  string

	transport          *http.Transport
	username, password string
	firstPause         time.Duration // after a refusal; each one after it is twice as long

	surveyed atomic.Pointer[survey] // the latest
}

// New returns the Cluster at http(s)://host:port/NAME, without connecting to it. Credentials and
// a private certificate authority come from getenv.
func New(address string, getenv func(string) string) (*Cluster, error) {
	server, alias, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	c := &Cluster{
		server: server.String(), alias: alias, firstPause: 250 * time.Millisecond,
		username: getenv(usernameVariable), password: getenv(passwordVariable),
		transport: &http.Transport{
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     time.Minute,
			DisableCompression:  true, // the one large thing in a reply is compressed already
		},
	}
	ip, _ := netip.ParseAddr(server.Hostname())
	loopback := ip.IsLoopback() || server.Hostname() == "localhost"
	if !loopback {
		c.transport.Proxy = http.ProxyFromEnvironment
	}
	if (c.username == "") != (c.password == "") {
		return nil, fmt.Errorf("set both %s and %s, or neither", usernameVariable, passwordVariable)
	}
	if c.username != "" && server.Scheme == "http" && !loopback {
		return nil, fmt.Errorf("credentials are not sent to %s over plain http; use https, or unset %s and %s",
			server.Host, usernameVariable, passwordVariable)
	}
	if path := getenv(caVariable); path != "" {
		roots, err := readAuthority(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", caVariable, err)
		}
		c.transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return c, nil
}

// parseAddress parts the server, with any path that a gateway needs, from the alias. Its errors
// do not repeat the address, which may hold a password.
func parseAddress(address string) (server *url.URL, alias string, err error) {
	if strings.Contains(address, "@") {
		return nil, "", fmt.Errorf("a cluster's URL cannot hold credentials; set %s and %s", usernameVariable, passwordVariable)
	}
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(address, "?#") {
		return nil, "", errors.New("a cluster's URL looks like https://host:9200/NAME")
	}
	path := strings.TrimRight(u.Path, "/")
	slash := strings.LastIndexByte(path, '/')
	if slash < 0 {
		return nil, "", errors.New("the cluster's URL must end with a name for the pages, as in https://host:9200/docs")
	}
	// Anything else could name several indexes, or an API.
	alias = path[slash+1:]
	if len(alias) > longestName || strings.Trim(alias, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" || strings.ContainsAny(alias[:1], "-_.") {
		return nil, "", fmt.Errorf("the NAME in a cluster's URL is up to %d lower-case letters, digits and -_. and begins with a letter or digit", longestName)
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: path[:slash]}, alias, nil
}

func readAuthority(path string) (*x509.CertPool, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pem, _ := decode.Plain(saved, "")
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

// String returns the alias's URL.
func (c *Cluster) String() string { return c.server + "/" + c.alias }

// Close drops the idle connections.
func (c *Cluster) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}

func (c *Cluster) token() string {
	return base64.StdEncoding.EncodeToString([]byte(c.username + ":" + c.password))
}

// call sends one request, and decodes its reply. The body is nil, an object, or lines of JSON.
func (c *Cluster) call(ctx context.Context, method, path string, body, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	data, isLines := body.([]byte)
	if !isLines && body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", fetch.UserAgent())
	request.Header.Set("Content-Type", "application/json")
	// Every request is safe to repeat, and this lets net/http do so when a kept connection has died.
	request.Header["Idempotency-Key"] = nil
	if c.username != "" {
		request.Header.Set("Authorization", "Basic "+c.token())
	}

	// Not http.Client, which would follow a redirect with the pages and the credentials.
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	const mostReserved = 4 << 20
	received := bytes.NewBuffer(make([]byte, 0, min(response.ContentLength, mostReserved)+2*bytes.MinRead))
	if _, err := received.ReadFrom(io.LimitReader(response.Body, largestReply)); err != nil {
		return c.unreachable(ctx, err)
	}
	data = received.Bytes()
	if response.StatusCode/100 != 2 {
		var reply struct{ Error refusal }
		_ = json.Unmarshal(data, &reply) // a gateway's errors are not JSON, and their status says enough
		if to, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
			reply.Error.Reason = fmt.Sprintf("redirects are not followed; it leads to %s", &url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path})
		}
		reply.Error.wait, _ = time.ParseDuration(response.Header.Get("Retry-After") + "s")
		return c.refuse(response.StatusCode, reply.Error)
	}
	if json.Unmarshal(data, reply) != nil {
		return c.notOpenSearch()
	}
	return nil
}

func (c *Cluster) notOpenSearch() error {
	return fmt.Errorf("%s does not answer as OpenSearch does", c.server)
}

func (c *Cluster) unreachable(ctx context.Context, err error) error {
	var hint string
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		hint = "; for a private authority, set " + caVariable
	} else if errors.Is(err, io.EOF) && strings.HasPrefix(c.server, "http:") {
		hint = "; it may want https"
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer from %s in time: %w", c.server, ctx.Err())
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("no answer from %s: %s%s", c.server, c.safe(err.Error()), hint))
}

// safe makes a server's words fit to print. It may have repeated the credentials.
func (c *Cluster) safe(text string) string {
	if c.username != "" {
		text = strings.NewReplacer(c.token(), "…", c.password, "…", "name="+c.username, "name=…").Replace(text)
	}
	const longest = 500
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return printable.String(text)
}
