// Package local is the back end that finds candidates in an index on this machine.
package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/walk"
)

// checkInterval is how often a busy back end looks for a refreshed index. It is less than
// any refresh takes, so a search that follows one sees it.
const checkInterval = 2 * time.Millisecond

// An Index is the index in a directory, which it follows as that is refreshed.
type Index struct {
	dir    string
	public bool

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
	sources   []index.OpenSource
	segments  []segment
	stats     rank.Stats // of the texts, or of the names if there is no text
	nameCount int        // pages that have no text
	public    bool
}

type segment struct {
	*index.Segment
	source string
	nouns  string // the language of its compound nouns
}

// New returns the back end for the index in dir, which is opened when it is first needed.
func New(dir string) *Index { return &Index{dir: dir} }

// NewPublic is New for readers other than the owner. It knows nothing of earlier copies, or of files
// that are known only by name.
func NewPublic(dir string) *Index { return &Index{dir: dir, public: true} }

func newView(sources []index.OpenSource, public bool) *view {
	v := &view{sources: sources, public: public, stats: rank.Stats{Languages: map[string]int{}, Sources: map[string]rank.Size{}}}
	for _, source := range sources {
		for _, open := range source.Open {
			if public && open.Tier != index.Current {
				continue
			}
			v.segments = append(v.segments, segment{open, source.Location, open.Lang})
			if open.Tier == index.NameOnly {
				v.nameCount += open.Live
				continue
			}
			v.stats.Pages += open.Live
			v.stats.Words += open.Length
			size := v.stats.Sources[source.Location]
			v.stats.Sources[source.Location] = rank.Size{Pages: size.Pages + open.Live, Words: size.Words + open.Length}
			v.stats.Languages[open.Lang] += open.Live
		}
	}
	if v.stats.Pages == 0 {
		v.stats.Pages, v.stats.Languages[analyze.English] = v.nameCount, v.nameCount
	}
	v.stats.Words = max(v.stats.Words, 1)
	v.guessNouns()
	return v
}

// guessNouns lets files with no text have the compound nouns of a language that many texts are in.
func (v *view) guessNouns() {
	const leastShare = 0.2
	for _, lang := range slices.Sorted(maps.Keys(v.stats.Languages)) {
		if !analyze.JoinsNouns(lang) || float64(v.stats.Languages[lang]) < leastShare*float64(v.stats.Pages) {
			continue
		}
		for i := range v.segments {
			if v.segments[i].Tier == index.NameOnly {
				v.segments[i].nouns = lang
			}
		}
		return
	}
}

// without returns the view less the segment that is damaged, or nil if it has no such segment.
func (v *view) without(damage *index.DamageError) *view {
	sources := slices.Clone(v.sources)
	for i, source := range sources {
		if at := slices.IndexFunc(source.Open, func(s *index.Segment) bool { return s.Name == filepath.Base(damage.Path) }); at >= 0 {
			sources[i].Open, sources[i].Damage = slices.Concat(source.Open[:at], source.Open[at+1:]), damage
			return newView(sources, v.public)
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
		if err := checkAnalysis(reader); err != nil {
			return nil, errors.Join(err, reader.Close())
		}
		l.current, l.checked = &snapshot{reader: reader}, time.Now()
		l.current.view.Store(newView(reader.Sources, l.public))
		l.current.users.Add(1)
	}
	l.current.users.Add(1)
	return l.current, nil
}

// checkAnalysis refuses terms that would not meet a query's. A command brings them up to date as it
// starts, so this is met only when another version has written to the index since.
func checkAnalysis(reader *index.Reader) error {
	for _, source := range reader.Sources {
		for _, segment := range source.Segments {
			if segment.Analysis != walk.Analysis(segment.Lang) {
				return fmt.Errorf("another version of webSearch has indexed %s; start this command again", source.Location)
			}
		}
	}
	return nil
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
		p := &plan{view: v, ctx: ctx, typed: q, source: source, notes: notes, work: workspaces.Get()}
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
			sources = append(sources, search.Source{
				Location: s.Location, BaseURL: s.BaseURL, FollowLinks: s.FollowLinks, RealPath: s.RealPath,
				Pages: s.Pages(), Updated: s.Updated, Damaged: s.Damage != nil,
			})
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
			for _, seg := range v.segments {
				seg.EachWithKey(keys[i], func(_ int, e *doc.Entry) {
					found[i] = append(found[i], search.Place{URL: e.URL, Source: seg.source, Tier: seg.Tier})
				})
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
			if seg.source != place.Source || seg.Tier != place.Tier {
				continue
			}
			seg.EachWithKey(index.AddressKey(place.URL), func(page int, e *doc.Entry) {
				if e.URL == place.URL {
					stored = load(seg, page, e)
				}
			})
		}
		if stored == nil {
			return search.ErrNoPage
		}
		return nil
	})
	return stored, err
}

func load(seg segment, page int, e *doc.Entry) *search.Stored {
	stored := &search.Stored{Document: &doc.Document{}, Entry: *e, Lang: seg.Lang, Outline: slices.Clone(seg.Outline(page))}
	if seg.Tier != index.NameOnly {
		stored.Document = seg.Record(page).Packed().Unpack()
	}
	if title := seg.Title(page); len(title) > 0 {
		stored.Title = string(title)
	}
	return stored
}
