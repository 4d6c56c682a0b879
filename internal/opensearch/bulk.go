package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"websearch/internal/indexer"
	"websearch/internal/printable"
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
	var lines []byte
	for _, it := range items {
		lines = append(lines, it.lines...)
	}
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

// eachBatch encodes the job's pages, and calls send with at most batchSize of them at a time.
func eachBatch(job Job, send func([]item) error) error {
	var batch []item
	size := 0
	for i := range job.Sources {
		source := &job.Sources[i]
		err := indexer.Pages(source, func(page indexer.Indexed) error {
			// With an id, a page that is sent twice is kept once. This one is unique under the alias.
			id := digest(job.Publisher, source.Location, page.URL, string(page.ID[:]))
			body, err := json.Marshal(document(id, source, page))
			if err != nil {
				return err
			}
			lines := fmt.Appendf(nil, "{\"index\":{\"_id\":%q}}\n%s\n", id, body)
			if size+len(lines) > batchSize && size > 0 {
				if err := send(batch); err != nil {
					return err
				}
				batch, size = nil, 0
			}
			batch, size = append(batch, item{page.URL, lines}), size+len(lines)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return send(batch)
}
