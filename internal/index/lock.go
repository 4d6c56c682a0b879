package index

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Whoever writes holds a lock on websearch.lock. A user's command first locks websearch.turn.lock,
// which refuses a second command, and tells a writer in the background to give way.
const (
	lockRetry = 20 * time.Millisecond
	// turnPatience outlasts a look at the turn by a writer in the background.
	turnPatience = 200 * time.Millisecond
	// yieldPatience is far more than a writer in the background takes to give way.
	yieldPatience = 30 * time.Second
)

// ErrBusy means that another process is writing to an index.
var ErrBusy = errors.New("another webSearch is writing to the index")

// newLock returns a lock on a file of the index, which it makes if need be.
func newLock(dir, name string) *flock.Flock {
	path := filepath.Join(dir, name)
	if file, err := createPrivate(path); err == nil { // any real trouble recurs when it is locked
		_ = file.Close()
	}
	return flock.New(path)
}

// acquire tries a lock at once, and then until patience has run out.
func acquire(lock *flock.Flock, patience time.Duration) error {
	locked, err := lock.TryLock()
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		locked, err = lock.TryLockContext(ctx, lockRetry)
	}
	if !locked && (err == nil || errors.Is(err, context.DeadlineExceeded)) {
		return fmt.Errorf("%w in %s; try again when it has finished", ErrBusy, filepath.Dir(lock.Path()))
	}
	return err
}

// Wanted reports whether a command is waiting for this Writer, which works in the background, to close.
func (w *Writer) Wanted() bool {
	free, err := w.turn.TryRLock()
	_ = w.turn.Unlock()
	return err == nil && !free
}

func (w *Writer) unlock() error { return errors.Join(w.lock.Close(), w.turn.Close()) }
