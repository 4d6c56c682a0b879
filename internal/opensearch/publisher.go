package opensearch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

// publisherFile, beside an index, keeps its publisher's name when the machine's changes, as a
// laptop's does from one network to the next and a container's from one run to the next.
const publisherFile = "websearch.publisher"

// PublisherOf returns the name under which the index in dir is published, such as "anvil-3f9a02c417".
// It stays the same if the index is deleted and made again. A copy of the index gets another.
func PublisherOf(dir string) (string, error) {
	host, err := os.Hostname()
	if err != nil {
		return "", err
	}
	machine, _ := os.ReadFile("/etc/machine-id") // where there is none, the host's name must do
	if runtime.GOOS == "windows" {
		machine = []byte(host)
	}
	return publisherOf(dir, host, string(bytes.TrimSpace(machine)))
}

// HasPublisher reports whether PublisherOf has been asked about the index in dir.
func HasPublisher(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, publisherFile))
	return err == nil
}

func publisherOf(dir, host, machine string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	path, place := filepath.Join(dir, publisherFile), fmt.Sprintf("%x", sha256.Sum256([]byte(machine+"\x00"+dir)))
	saved, _ := os.ReadFile(path)
	if name, ok := strings.CutSuffix(string(saved), "\n"+place+"\n"); ok && checkPublisher(name) == nil {
		return name, nil
	}
	label, _, _ := strings.Cut(host, ".")
	sum := sha256.Sum256([]byte(host + "\x00" + place))
	name := fmt.Sprintf("%s-%x", label, sum[:5])
	_ = os.WriteFile(path, []byte(name+"\n"+place+"\n"), 0o600) // a read-only index gets the same name next time
	return name, nil
}

func checkPublisher(name string) error {
	if name == "" || len(name) > longestName || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return errors.New("a publisher's name is one word of up to 128 bytes")
	}
	return nil
}
