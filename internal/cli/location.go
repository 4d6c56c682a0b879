package cli

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/indexer"
	"websearch/internal/opensearch"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/internal/weburl"
)

// addIndexFlag gives a command --index, and has it upgrade that index first if need be.
func addIndexFlag(cmd *cobra.Command, location *string) {
	cmd.Flags().StringVar(location, "index", "", "the index's `DIR` (default: $WEBSEARCH_INDEX, else in your data directory)")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.DisableFlagParsing {
			return nil // it calls upgradeIndex itself, once it knows the index
		}
		return upgradeIndex(cmd.Context(), *location, cmd.ErrOrStderr())
	}
}

// addEngineFlag is addIndexFlag for the commands that can also search a cluster.
func addEngineFlag(cmd *cobra.Command, location *string) {
	addIndexFlag(cmd, location)
	cmd.Flags().Lookup("index").Usage = "the index's `DIR`, or the URL that it was published to (default: $WEBSEARCH_INDEX, else in your data directory)"
}

// indexLocation returns the index that --index, the environment or the system's convention names.
func indexLocation(flag string) (string, error) {
	if location := cmp.Or(flag, os.Getenv("WEBSEARCH_INDEX")); location != "" {
		return location, nil
	}
	data := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "windows" {
		data = os.Getenv("LocalAppData")
	}
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; name the index with --index DIR", err)
		}
		if data = filepath.Join(home, ".local", "share"); runtime.GOOS == "darwin" {
			data = filepath.Join(home, "Library", "Application Support")
		}
	}
	return filepath.Join(data, "webSearch"), nil
}

// indexDir is indexLocation for the commands that work on this machine only.
func indexDir(flag string) (string, error) {
	location, err := indexLocation(flag)
	if err == nil && isSiteArgument(location) {
		return "", errors.New("this command needs an index on this machine, not a URL; name one with --index DIR")
	}
	return location, err
}

// openEngine returns the engine that searches the index which --index names. A public one has
// nothing that is the owner's alone, and nor has any cluster.
func openEngine(flag string, public bool) (search.Engine, error) {
	location, err := indexLocation(flag)
	if err != nil {
		return nil, err
	} else if !isSiteArgument(location) {
		if public {
			return search.New(local.NewPublic(location)), nil
		}
		return search.New(local.New(location)), nil
	}
	cluster, err := opensearch.New(location, os.Getenv)
	if err != nil {
		return nil, err
	}
	return search.New(cluster), nil
}

func isSiteArgument(arg string) bool { return indexer.IsSite(strings.ToLower(strings.TrimSpace(arg))) }

// parseSource turns a SOURCE argument into its location, and the Authorization header for any
// credentials in it. Errors never repeat what may be a password.
func parseSource(arg string) (location, authorization string, err error) {
	if isSiteArgument(arg) {
		location, ok := weburl.Normalize(arg)
		if !ok {
			return "", "", fmt.Errorf("%s is not a valid URL", withoutCredentials(arg))
		}
		if credentials := weburl.Credentials(arg); credentials != "" {
			authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
		}
		return location, authorization, nil
	}
	if scheme, _, ok := strings.Cut(arg, "://"); ok && strings.EqualFold(scheme, "file") {
		normal, _ := weburl.Normalize(arg)
		parsed, err := url.Parse(normal)
		if err != nil || parsed.Path == "" || parsed.Host != "" {
			return "", "", fmt.Errorf("%s is not a file on this machine", withoutCredentials(arg))
		}
		if arg = parsed.Path; runtime.GOOS == "windows" {
			arg = strings.TrimPrefix(arg, "/")
		}
	} else if ok {
		return "", "", fmt.Errorf("%s: a source is a folder, or an http or https URL", withoutCredentials(arg))
	}
	if arg == "" {
		return "", "", errors.New("a source cannot be empty")
	}
	location, err = filepath.Abs(arg)
	return location, "", err
}

func withoutCredentials(arg string) string {
	if at := strings.LastIndexByte(arg, '@'); at >= 0 && strings.Contains(arg[:at], ":") {
		return "…" + arg[at:]
	}
	return arg
}
