package opensearch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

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
	err := c.retry(ctx, publishAttempts, isBusy, func() (err error) {
		for {
			before := len(items)
			// While some get through, the cluster is slow and not stuck.
			if items, err = c.sendOnce(ctx, alias, items); !isBusy(err) || len(items) == before {
				return err
			}
			if err := pause(ctx, c.firstPause); err != nil {
				return err
			}
		}
	})
	if statusOf(err) != http.StatusRequestEntityTooLarge {
		return err
	} else if len(items) == 1 {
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
	var lines [][]byte
	for _, it := range items {
		lines = append(lines, it.lines)
	}
	var reply struct {
		Items []struct {
			Index struct {
				Status int
				Error  cause
			}
		}
	}
	// Without require_alias, writing to an index that has been deleted would make a new one.
	if err := c.call(ctx, http.MethodPost, "/"+alias+"/_bulk?require_alias=true", bytes.Join(lines, nil), &reply); err != nil {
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
