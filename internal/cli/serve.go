package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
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
}

func newServeCommand(streams Streams) *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Search the saved index from a browser",
		Long: `Serve the saved index as a search page and a JSON API, until Ctrl-C. A refreshed
index is picked up without a restart.

By default only this machine can reach it. Any other address needs a token,
which visitors must enter, or --public.`,
		Example: `  webSearch serve
  webSearch serve --listen 9000
  WEBSEARCH_TOKEN=$(cat token.txt) webSearch serve --listen 0.0.0.0
  webSearch serve --public --url https://search.example.org`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.token = strings.TrimSpace(flags.token); flags.token == "" && cmd.Flags().Changed("token") {
				return errors.New("--token is empty")
			}
			flags.token = cmp.Or(flags.token, strings.TrimSpace(os.Getenv("WEBSEARCH_TOKEN")))
			return flags.serve(cmd.Context(), streams)
		},
	}
	addEngineFlag(cmd, &flags.location)
	cmd.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:"+defaultPort, "listen on `ADDR`: HOST:PORT, HOST or PORT; port 0 is any free one")
	cmd.Flags().StringVar(&flags.token, "token", "", "ask visitors for this `TOKEN` (default: $WEBSEARCH_TOKEN, which ps does not show)")
	cmd.Flags().BoolVar(&flags.public, "public", false, "let anyone who can reach the server read the whole index")
	cmd.Flags().StringVar(&flags.url, "url", "", "the `URL` at which a proxy in front of the server is reached")
	return cmd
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
	engine, err := openEngine(f.location)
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
	fmt.Fprintln(streams.Out, f.greeting(listener.Addr().(*net.TCPAddr)))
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
	exposed := "--listen " + printable.String(f.listen)
	if f.url != "" {
		proxy, err := url.Parse(f.url)
		if err != nil || !isSiteArgument(f.url) || proxy.Hostname() == "" ||
			!strings.EqualFold(strings.TrimSuffix(f.url, "/"), proxy.Scheme+"://"+proxy.Host) {
			return options, errors.New("--url must be an http or https address with no path, such as https://search.example.org")
		}
		options.Origin, options.Hosts = proxy.Scheme+"://"+proxy.Host, append(options.Hosts, proxy.Hostname())
		exposed, loopback = "--url", false
	}
	switch {
	case f.public && f.token != "":
		return options, errors.New("--public cannot be used with a token, from --token or WEBSEARCH_TOKEN")
	case !loopback && !f.public && f.token == "":
		return options, fmt.Errorf("%s lets other machines read the whole index; "+
			"set a token with WEBSEARCH_TOKEN or --token, or add --public", exposed)
	}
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

func (f *serveFlags) greeting(address *net.TCPAddr) string {
	at, where := address.AddrPort(), ""
	if ip := at.Addr().Unmap(); ip.IsUnspecified() {
		at, where = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), at.Port()), " and on this machine's other addresses"
	} else {
		at = netip.AddrPortFrom(ip, at.Port())
	}
	if f.url != "" {
		where += " for " + f.url
	}
	if f.token != "" {
		where += " (with a token)"
	}
	return fmt.Sprintf("Serving at http://%s/%s", at, where)
}
