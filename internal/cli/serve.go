package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"websearch/internal/printable"
	"websearch/internal/web"
)

const (
	defaultPort = "8642"
	// shortestSafeToken is a length that cannot be guessed over a network, if it is random.
	shortestSafeToken = 16
)

type serveFlags struct {
	location, listen, token, url string
	public                       bool
	watch                        watchFlags
}

func newServeCommand(streams Streams) *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Search the saved index from a browser",
		Long: `Serve the saved index as a search page and a JSON API, until Ctrl-C. A refreshed
index is picked up without a restart.

It prints a link that signs you in. Nobody without the link's token can read
the index, unless you give --public. By default it listens on this machine only.`,
		Example: `  webSearch serve
  webSearch serve --listen 9000
  WEBSEARCH_TOKEN=$(cat token.txt) webSearch serve --listen 0.0.0.0
  webSearch serve --public --url https://example.org/search/`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(flags.readToken(cmd.Flags().Changed("token")), flags.watch.check(cmd.Flags())); err != nil {
				return err
			}
			return flags.serve(cmd.Context(), streams)
		},
	}
	addEngineFlag(cmd, &flags.location)
	cmd.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:"+defaultPort, "listen on `ADDR`: HOST:PORT, HOST or PORT; port 0 is any free one")
	cmd.Flags().StringVar(&flags.token, "token", "", "ask visitors for this `TOKEN` (default: $WEBSEARCH_TOKEN, which ps does not show, or else one that the server makes and keeps)")
	cmd.Flags().BoolVar(&flags.public, "public", false, "let anyone who can reach the server read the whole index")
	cmd.Flags().StringVar(&flags.url, "url", "", "the `URL` at which a proxy in front of the server is reached")
	flags.watch.add(cmd.Flags())
	return cmd
}

// readToken takes the token that the user gave, if any. An empty one is an unset shell variable.
func (f *serveFlags) readToken(given bool) error {
	from := "--token"
	if !given {
		from = "WEBSEARCH_TOKEN"
		f.token, given = os.LookupEnv(from)
	}
	switch f.token = strings.TrimSpace(f.token); {
	case given && f.token == "":
		return fmt.Errorf("%s is empty; give it a token, or do not set it", from)
	case given && f.public:
		return fmt.Errorf("--public cannot be used with a token, and %s gives one", from)
	}
	return nil
}

func (f *serveFlags) serve(ctx context.Context, streams Streams) error {
	host, port := splitListen(f.listen)
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("--listen %s: %w", printable.String(f.listen), err)
	}
	options, err := f.options(host, address.IP.IsLoopback())
	if err != nil {
		return err
	}
	options.Report = func(err error) { streams.warnLine(printable.String(err.Error())) }
	if f.token != "" && len(f.token) < shortestSafeToken {
		streams.warnLine(fmt.Sprintf("a token of fewer than %d characters may be guessed", shortestSafeToken))
	}
	location, err := indexLocation(f.location)
	if err != nil {
		return err
	}
	if f.watch.on && isSiteArgument(location) {
		return errors.New("--watch needs an index on this machine, not a URL")
	}
	engine, err := openEngine(location, f.public)
	if err != nil {
		return err
	}
	defer engine.Close()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
	listener, err := listen(address)
	if err != nil {
		return err
	}
	// An index that is missing or damaged may be put right while the server runs.
	if _, err := engine.Sources(ctx); err != nil && ctx.Err() == nil {
		options.Report(err)
	}
	options.Remote = isSiteArgument(location)
	if path, err := tokenPath(location); err == nil {
		options.SignOuts = path + ".signed-out"
	}
	var tokenFile string
	if !f.public && f.token == "" {
		if options.Token, tokenFile, err = keptToken(location); err != nil {
			options.Report(fmt.Errorf("the token cannot be kept, so this link lasts until the server stops: %w", err))
			options.Token, tokenFile = rand.Text(), ""
		}
	}
	fmt.Fprint(streams.Out, f.greeting(listener.Addr().(*net.TCPAddr), options, tokenFile))
	defer f.watch.beside(ctx, location, streams)()
	return web.Serve(ctx, listener, web.NewHandler(engine, options))
}

// splitListen reads HOST:PORT, where either may stand alone.
func splitListen(text string) (host, port string) {
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "http://"), "/")
	if _, err := strconv.Atoi(text); err == nil || text == "" {
		return "127.0.0.1", cmp.Or(text, defaultPort)
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		return host, cmp.Or(port, defaultPort)
	}
	return strings.Trim(text, "[]"), defaultPort
}

// options decides who may visit, before anything listens.
func (f *serveFlags) options(host string, loopback bool) (web.Options, error) {
	options := web.Options{Token: f.token, Public: f.public, AnyHost: !loopback, Hosts: []string{host}}
	if f.url == "" {
		return options, nil
	}
	proxy, err := url.Parse(strings.TrimSpace(f.url))
	if err != nil || !isSiteArgument(f.url) || proxy.Hostname() == "" || proxy.User != nil || strings.ContainsAny(f.url, "?#;") {
		return options, errors.New("--url must be an http or https address with at most a path, such as https://example.org/search/")
	}
	options.Origin, options.Hosts = proxy.Scheme+"://"+proxy.Host, append(options.Hosts, proxy.Hostname())
	options.Path = strings.TrimSuffix(path.Clean("/"+proxy.EscapedPath()), "/")
	return options, nil
}

func listen(address *net.TCPAddr) (net.Listener, error) {
	network := "tcp"
	if address.IP.To4() != nil {
		network = "tcp4" // or 0.0.0.0 would open every IPv6 address too
	}
	listener, err := net.ListenTCP(network, address)
	const windowsAddressInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, fmt.Errorf("%s is in use, perhaps by another `webSearch serve`; choose another port with --listen", address)
	} else if err != nil {
		return nil, err
	}
	return listener, nil
}

// greeting never repeats a token that the user gave, as the output may be logged.
func (f *serveFlags) greeting(address *net.TCPAddr, options web.Options, tokenFile string) string {
	at, where := address.AddrPort(), ""
	if ip := at.Addr().Unmap(); ip.IsUnspecified() {
		at, where = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), at.Port()), " and on this machine's other addresses"
	} else {
		at = netip.AddrPortFrom(ip, at.Port())
	}
	page := "/"
	if options.Token != f.token {
		page += "?token=" + url.QueryEscape(options.Token)
	}
	if options.Origin != "" {
		where += " for " + options.Origin + options.Path + page
	}
	if f.token != "" {
		where += " (with a token)"
	} else if tokenFile != "" {
		where += "\nThe link signs you in. Its token is kept in " + printable.String(tokenFile)
	}
	return fmt.Sprintf("Serving at http://%s%s%s\n", at, page, where)
}
