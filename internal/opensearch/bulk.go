package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/segmentio/encoding/json"

	"websearch/internal/index"
	"websearch/internal/parallel"
	"websearch/internal/printable"
	"websearch/internal/rank"
)

// batchSize is the most bytes in a bulk request, unless one page alone is larger. It is below the
// 10 MB that the smallest hosted clusters accept.
const batchSize = 4 << 20

// An item is the two lines of a bulk request that add one page.
type item struct {
	url   string
	lines []byte
}

// send adds every item to the index behind an alias, or fails.
func (c *Cluster) send(ctx context.Context, alias string, items []item) error {
	before := len(items)
	stuck := func(err error) bool { return isBusy(err) && len(items) == before }
	err := c.retry(ctx, publishAttempts, stuck, func() (err error) {
		items, err = c.sendOnce(ctx, alias, items)
		return err
	})
	switch {
	case isBusy(err) && !stuck(err): // while some get through, the cluster is only slow
		return c.send(ctx, alias, items)
	case refused(err).status != http.StatusRequestEntityTooLarge:
		return err
	case len(items) == 1:
		return fmt.Errorf("%s comes to %.1f MB, more than the cluster accepts (%w); raise its http.max_content_length, or leave the page out with `webSearch index --exclude`",
			printable.String(items[0].url), float64(len(items[0].lines))/1e6, err)
	}
	if err := c.send(ctx, alias, items[:len(items)/2]); err != nil {
		return err
	}
	return c.send(ctx, alias, items[len(items)/2:])
}

// sendOnce returns the items that were not added, and why.
func (c *Cluster) sendOnce(ctx context.Context, alias string, items []item) ([]item, error) {
	all := make([][]byte, len(items))
	for i, it := range items {
		all[i] = it.lines
	}
	lines := slices.Concat(all...)
	var reply struct {
		Items []struct {
			Index struct {
				Status int
				Error  refusal
			}
		}
	}
	// Without require_alias, writing to an index that has been deleted would make a new one.
	if err := c.call(ctx, http.MethodPost, "/"+alias+"/_bulk?require_alias=true", lines, &reply); err != nil {
		return items, err
	}
	if len(reply.Items) != len(items) {
		return items, errors.New("the cluster did not answer for every page that it was sent")
	}
	var left []item
	var busy error
	for i, result := range reply.Items {
		if result.Index.Status/100 == 2 {
			continue
		}
		err := fmt.Errorf("%s: %w", printable.String(items[i].url), c.refuse(result.Index.Status, result.Index.Error))
		if !isBusy(err) {
			return items, err
		}
		left, busy = append(left, items[i]), err
	}
	return left, busy
}

// A window is some pages of a segment, which are encoded together.
type window struct {
	publisher string
	weights   *rank.Query // that give a stem its fit
	source    *index.OpenSource
	segment   *index.Segment
	from, to  int
}

// windows shares out a job's pages. Earlier copies, and files that are known only by name, are the owner's alone.
func windows(job Job) (all []window, err error) {
	// Each window goes through all of its segment's stems, so a large segment has larger windows.
	const leastBytes, mostWindows = 1 << 20, 32
	var stats rank.Stats
	for i := range job.Sources {
		source := &job.Sources[i]
		if source.Damage != nil {
			return nil, source.Damage
		}
		for _, segment := range source.Open {
			if segment.Tier != index.Current {
				continue
			}
			stats.Pages += segment.Live
			stats.Words += segment.Length
			from, size := 0, 0
			for page := range segment.Pages {
				size += segment.PackedSize(page)
				if page+1 == segment.Pages || size >= leastBytes && page-from >= segment.Pages/mostWindows {
					all = append(all, window{publisher: job.Publisher, source: source, segment: segment, from: from, to: page + 1})
					from, size = page+1, 0
				}
			}
		}
	}
	weights := rank.NewQuery(nil, nil, stats)
	for i := range all {
		all[i].weights = weights
	}
	return all, nil
}

// eachBatch encodes the job's pages on all cores, and each calls send with at most batchSize of them
// at a time. One of the pages names the edition.
func eachBatch(ctx context.Context, job Job, edition string, send func([]item) error) error {
	var all []window
	err := index.Guard(func() (err error) {
		all, err = windows(job)
		return err
	})
	if err != nil {
		return err
	}
	var isNamed atomic.Bool
	encode := func(w *window) error {
		var batch []item
		size := 0
		for i, words := range invert(w.segment, w.from, w.to) {
			if w.segment.IsDeleted(w.from + i) {
				continue
			}
			page, d := w.document(w.from+i, &words)
			if !isNamed.Swap(true) {
				d["edition"] = edition
			}
			body, err := json.Marshal(d)
			if err != nil {
				return err
			}
			// With an id, a page that is sent twice is kept once.
			action := fmt.Appendf(nil, `{"index":{"_id":%q}}`+"\n", digest(page.id))
			lines := slices.Concat(action, body, []byte("\n"))
			if size+len(lines) > batchSize && size > 0 {
				if err := send(batch); err != nil {
					return err
				}
				batch, size = nil, 0
			}
			batch = append(batch, item{page.URL, lines})
			size += len(lines)
		}
		if batch == nil {
			return nil
		}
		return send(batch)
	}
	return parallel.Each(ctx, len(all), func(i int) error {
		return index.Guard(func() error { return encode(&all[i]) })
	})
}
