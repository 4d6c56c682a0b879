package web

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// endedSessions are those that have signed out, whose cookies are refused from then on.
type endedSessions struct {
	path string // of the file that lists them for the next server, one to a line; or ""
	ids  sync.Map
}

func (e *endedSessions) load() error {
	if e.path == "" {
		return nil
	}
	content, err := os.ReadFile(e.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("earlier sign-outs cannot be read: %w", err)
	}
	for id := range strings.FieldsSeq(string(content)) {
		e.ids.Store(id, nil)
	}
	return nil
}

func (e *endedSessions) has(id string) bool {
	_, ended := e.ids.Load(id)
	return ended
}

// add ends a session in this server even if it fails.
func (e *endedSessions) add(id string) error {
	e.ids.Store(id, nil)
	if e.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(e.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(e.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(id + "\n")
	return errors.Join(err, file.Close())
}
