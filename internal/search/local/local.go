// Package local is the back end that finds candidates in an index on this machine.
package local

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// checkInterval is how often a busy back end looks for a refreshed index. It is less than
// any refresh takes, so a search that follows one sees it.
const checkInterval = 2 * time.Millisecond

// An Index is the index in a directory, which it follows as that is refreshed.
type Index struct {
	dir string

	mu      sync.Mutex
	current *snapshot
	checked time.Time
}

// A snapshot is an open index. It is closed when the last search that uses it ends.
type snapshot struct {
	reader *index.Reader
	users  atomic.Int32
	view   atomic.Pointer[view]
}

// A view is the parts of a snapshot that no search has found damaged.
type view struct {
	sources  []index.OpenSource
	segments []segment
	stats    rank.Stats
}

type segment struct {
	*index.Segment
	source string
}

// New returns the back end for the index in dir, which is opened when it is first needed.
func New(dir string) *Index { return &Index{dir: dir} }

func newView(sources []index.OpenSource) *view {
	v := &view{sources: sources, stats: rank.Stats{Languages: map[string]int{}}}
	for _, source := range sources {
		for _, open := range source.Open {
			v.segments = append(v.segments, segment{open, source.Location})
			v.stats.Pages, v.stats.Words = v.stats.Pages+open.Live, v.stats.Words+open.Length
			v.stats.Languages[open.Lang] += open.Live
		}
	}
	return v
}

// without returns the view less the segment that is damaged, or nil if it has no such segment.
func (v *view) without(damage *index.DamageError) *view {
	sources := slices.Clone(v.sources)
	for i, source := range sources {
		if at := slices.IndexFunc(source.Open, func(s *index.Segment) bool { return s.Name == filepath.Base(damage.Path) }); at >= 0 {
			sources[i].Open, sources[i].Damage = slices.Concat(source.Open[:at], source.Open[at+1:]), damage
			return newView(sources)
		}
	}
	return nil
}

// damage names the damaged sources among those to be searched. If none of them is whole, an answer
// would mislead more than it helped, and the damage is an error.
func (v *view) damage(only string) (notes []string, err error) {
	whole := false
	for _, source := range v.sources {
		if only != "" && source.Location != only {
			continue
		}
		if source.Damage != nil {
			err = source.Damage
			notes = append(notes, fmt.Sprintf("The index of %s is damaged, so some of its pages may be left out. Run `webSearch index` to repair it.", source.Location))
		}
		whole = whole || source.Damage == nil || len(source.Open) > 0 && len(source.Open) == len(source.Segments)
	}
	if whole {
		return notes, nil
	}
	return nil, err
}

func (s *snapshot) release() error {
	if s == nil || s.users.Add(-1) > 0 {
		return nil
	}
	return s.reader.Close()
}

func (l *Index) acquire() (*snapshot, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && time.Since(l.checked) > checkInterval {
		if l.checked = time.Now(); l.current.reader.Stale() {
			_ = l.current.release() // nothing is lost if an unmapping fails
			l.current = nil
		}
	}
	if l.current == nil {
		reader, err := index.Open(l.dir)
		if err != nil {
			return nil, err
		}
		l.current, l.checked = &snapshot{reader: reader}, time.Now()
		l.current.view.Store(newView(reader.Sources))
		l.current.users.Add(1)
	}
	l.current.users.Add(1)
	return l.current, nil
}

// use runs read on the current index, and again without each segment that it finds damaged.
func (l *Index) use(read func(*view) error) error {
	s, err := l.acquire()
	if err != nil {
		return err
	}
	defer func() { _ = s.release() }()
	for {
		v := s.view.Load()
		err := index.Guard(func() error { return read(v) })
		damage, damaged := errors.AsType[*index.DamageError](err)
		if !damaged {
			return err
		}
		rest := v.without(damage)
		if rest == nil {
			return err
		}
		s.view.CompareAndSwap(v, rest)
	}
}

// Close closes the index once the searches under way have ended.
func (l *Index) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.current
	l.current = nil
	return current.release()
}

// Match implements search.Backend.
func (l *Index) Match(ctx context.Context, q *query.Query, source string, use func(search.Matches) error) error {
	return l.use(func(v *view) error {
		notes, err := v.damage(source)
		if err != nil {
			return err
		}
		p := &plan{view: v, ctx: ctx, typed: q, source: source, notes: notes, work: newWorkspace()}
		defer p.work.release()
		if err := p.resolve(); err != nil {
			return err
		}
		return use(p)
	})
}

// Sources implements search.Backend.
func (l *Index) Sources(context.Context) (sources []search.Source, err error) {
	err = l.use(func(v *view) error {
		for _, s := range v.sources {
			sources = append(sources, search.Source{Location: s.Location, BaseURL: s.BaseURL, Pages: s.Pages(), Updated: s.Updated, Damaged: s.Damage != nil})
		}
		return nil
	})
	return sources, err
}

// Find implements search.Backend.
func (l *Index) Find(ctx context.Context, keys []string) (found [][]search.Place, err error) {
	err = l.use(func(v *view) error {
		if _, err := v.damage(""); err != nil {
			return err
		}
		found = make([][]search.Place, len(keys))
		for i := 0; i < len(keys) && ctx.Err() == nil; i++ {
			url, isAddress := strings.CutPrefix(keys[i], index.AddressKey(""))
			for _, seg := range v.segments {
				pages := seg.PagesWithKey(keys[i])
				if isAddress { // most URLs have no escape, and so need no key
					if page, ok := seg.PageAt(url); ok {
						pages = append(pages, page)
					}
				}
				for _, page := range pages {
					found[i] = append(found[i], search.Place{URL: string(seg.URL(page)), Source: seg.source})
				}
			}
		}
		return ctx.Err()
	})
	return found, err
}

// Load implements search.Backend.
func (l *Index) Load(_ context.Context, place search.Place) (stored *search.Stored, err error) {
	err = l.use(func(v *view) error {
		if _, err := v.damage(place.Source); err != nil {
			return err
		}
		for _, seg := range v.segments {
			if page, ok := seg.PageAt(place.URL); ok && seg.source == place.Source {
				stored = &search.Stored{Document: seg.Record(page).Packed().Unpack(), Lang: seg.Lang, Outline: slices.Clone(seg.Outline(page))}
				if title := seg.Title(page); len(title) > 0 {
					stored.Title = string(title)
				}
				return nil
			}
		}
		return search.ErrNoPage
	})
	return stored, err
}
