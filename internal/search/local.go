package search

import (
	"context"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"websearch/internal/index"
	"websearch/internal/query"
)

// checkInterval is how often a busy engine looks for a refreshed index.
const checkInterval = 200 * time.Millisecond

// Local searches the index in a directory, and follows it as it is refreshed.
type Local struct {
	dir string

	mu      sync.Mutex
	current *snapshot
	checked time.Time
}

// A snapshot is an open index. It is closed when the last search that uses it ends.
type snapshot struct {
	reader   *index.Reader
	segments []segment
	pages    int
	parallel bool
	// lengthNorm divides a word's count by the length of its page, as BM25 does.
	lengthNorm [256]float32
	users      atomic.Int32
}

type segment struct {
	*index.Segment
	source string
}

// NewLocal returns an engine for the index in dir, which is opened when it is first needed.
func NewLocal(dir string) *Local { return &Local{dir: dir} }

func newSnapshot(reader *index.Reader) *snapshot {
	s := &snapshot{reader: reader}
	var length float64
	for _, source := range reader.Sources {
		for _, open := range source.Open {
			s.segments = append(s.segments, segment{open, source.Location})
			s.pages, length = s.pages+open.Live, length+open.Length
		}
	}
	for w := range s.lengthNorm {
		s.lengthNorm[w] = lengthNorm(index.Weight(w), length/float64(s.pages))
	}
	s.parallel = s.pages >= parallelPages
	s.users.Store(1)
	return s
}

func (s *snapshot) release() error {
	if s == nil || s.users.Add(-1) > 0 {
		return nil
	}
	return s.reader.Close()
}

func (l *Local) acquire() (*snapshot, error) {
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
		l.current, l.checked = newSnapshot(reader), time.Now()
	}
	l.current.users.Add(1)
	return l.current, nil
}

// use runs read on the current snapshot.
func use[T any](l *Local, read func(*snapshot) (T, error)) (result T, err error) {
	s, err := l.acquire()
	if err != nil {
		return result, err
	}
	defer func() { _ = s.release() }()
	err = index.Guard(func() error {
		result, err = read(s)
		return err
	})
	return result, err
}

// Close closes the index once the searches under way have ended.
func (l *Local) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.current
	l.current = nil
	return current.release()
}

// Search implements Engine.
func (l *Local) Search(ctx context.Context, request Request) (*Response, error) {
	q, err := query.Parse(request.Query)
	if err != nil {
		return nil, err
	}
	return use(l, func(s *snapshot) (*Response, error) { return s.search(ctx, q, request) })
}

// Sources implements Engine.
func (l *Local) Sources(context.Context) ([]Source, error) {
	return use(l, func(s *snapshot) ([]Source, error) {
		var sources []Source
		for _, source := range s.reader.Sources {
			sources = append(sources, Source{Location: source.Location, BaseURL: source.BaseURL, Pages: source.Pages(), Updated: source.Updated})
		}
		return sources, nil
	})
}

// Page implements Engine.
func (l *Local) Page(_ context.Context, request PageRequest) (*Page, error) {
	url, queryText := request.URL, request.Query
	q, err := query.Parse(queryText)
	if err != nil {
		return nil, err
	}
	return use(l, func(s *snapshot) (*Page, error) {
		for _, seg := range s.segments {
			page := sort.Search(seg.Pages, func(page int) bool { return string(seg.URL(page)) >= url })
			if page < seg.Pages && string(seg.URL(page)) == url && !seg.IsDeleted(page) {
				text := seg.Text(page)
				title, _, _ := text.Head()
				return NewPage(q, url, seg.source, index.Title(title, url), seg.Lang, text.Blocks()), nil
			}
		}
		return nil, ErrNoPage
	})
}

// Rank returns the URLs of the best pages, with none of the work of showing them. It is what a
// peer's ranking is timed against.
func (l *Local) Rank(ctx context.Context, queryText string, top int) ([]string, error) {
	q, err := query.Parse(queryText)
	if err != nil {
		return nil, err
	}
	return use(l, func(s *snapshot) ([]string, error) {
		p, err := s.newPlan(ctx, q)
		if err != nil {
			return nil, err
		}
		hits, err := p.rank(ctx, "", top)
		urls := make([]string, len(hits))
		for i, h := range hits {
			urls[i] = string(s.segments[h.segment].URL(int(h.page)))
		}
		return urls, err
	})
}
