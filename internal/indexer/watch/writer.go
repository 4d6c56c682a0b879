package watch

import (
	"context"
	"errors"
	"sync"
	"time"

	"websearch/internal/index"
)

// turnInterval is how often a busy index is tried again, and a held one is asked whether a command waits.
const turnInterval = 100 * time.Millisecond

// A sharedWriter holds the index for as long as any source is being refreshed, and no longer.
type sharedWriter struct {
	dir string

	mu      sync.Mutex
	users   int
	writer  *index.Writer
	wanted  context.Context // ends when a command waits for the index
	release func() error
}

// use runs work once the index is free. If a command wants the index meanwhile, it cancels the
// work, and runs it again after that command.
func (s *sharedWriter) use(ctx context.Context, work func(context.Context, *index.Writer) error) error {
	for {
		err := s.try(ctx, work)
		if !errors.Is(err, index.ErrBusy) {
			return err
		}
		if !sleep(ctx, turnInterval) {
			return ctx.Err()
		}
	}
}

func (s *sharedWriter) try(ctx context.Context, work func(context.Context, *index.Writer) error) error {
	writer, wanted, err := s.join()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(wanted, cancel)()
	if err = work(ctx, writer); err != nil && wanted.Err() != nil {
		err = index.ErrBusy
	}
	return errors.Join(err, s.leave())
}

func (s *sharedWriter) join() (*index.Writer, context.Context, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users == 0 {
		if err := s.open(); err != nil {
			return nil, nil, err
		}
	} else if s.wanted.Err() != nil {
		return nil, nil, index.ErrBusy
	}
	s.users++
	return s.writer, s.wanted, nil
}

func (s *sharedWriter) open() error {
	writer, err := index.OpenBackgroundWriter(s.dir)
	if err != nil {
		return err
	}
	wanted, giveWay := context.WithCancel(context.Background())
	stop := start(wanted, func(ctx context.Context) {
		defer giveWay()
		for sleep(ctx, turnInterval) {
			if writer.Wanted() {
				return
			}
		}
	})
	s.writer, s.wanted = writer, wanted
	s.release = func() error {
		stop()
		return writer.Close()
	}
	return nil
}

func (s *sharedWriter) leave() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users--; s.users > 0 {
		return nil
	}
	return s.release()
}
