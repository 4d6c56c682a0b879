package cli

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// tokenPath returns the file for the token of the index at a location. It is apart from the index,
// which may be missing, read-only, shared or on a cluster.
func tokenPath(location string) (string, error) {
	config, err := os.UserConfigDir()
	if err == nil && !isSiteArgument(location) {
		location, err = filepath.Abs(location)
	}
	// On macOS, "webSearch" in this directory is the index.
	return filepath.Join(config, "webSearch-tokens", fmt.Sprintf("%.8x", sha256.Sum256([]byte(location)))), err
}

// keptToken returns the token of the index at a location, and makes one the first time.
func keptToken(location string) (token, path string, err error) {
	path, err = tokenPath(location)
	if err != nil {
		return "", "", err
	}
	if token := readPrivateToken(path); token != "" {
		return token, path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", "", err
	}
	// Writing over a file would keep its permissions.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	token = rand.Text()
	return token, path, os.WriteFile(path, []byte(token+"\n"), 0o600)
}

// readPrivateToken returns "" for a file that is missing, cut short, or open to other users.
func readPrivateToken(path string) string {
	const groupAndOthers = 0o077
	info, err := os.Stat(path)
	if err != nil || runtime.GOOS != "windows" && info.Mode()&groupAndOthers != 0 {
		return ""
	}
	content, _ := os.ReadFile(path) // an unreadable one is replaced
	if token := strings.TrimSpace(string(content)); len(token) >= shortestSafeToken {
		return token
	}
	return ""
}
