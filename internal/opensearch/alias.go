package opensearch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The alias has one index for each publisher. An index that is being filled has instead an alias
// of its own, which only one request can remove: either the swap that publishes the index, or the
// sweep that deletes it. So no sweep deletes an index that has just gone live.

const indexInfix = "-websearch-"

func (c *Cluster) indexName() string {
	return c.alias + indexInfix + time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:8])
}

func fillingAlias(name string) string { return name + "-filling" }

// A listing sorts the indexes that were made for the alias.
type listing struct {
	live, unfinished []string // the publisher's own
	others           []string // the names of the other publishers with a live index
	outdated         []string // those of them whose index has another format
}

// list fails if the alias's name is in use for anything but published pages.
func (c *Cluster) list(ctx context.Context, publisher string) (*listing, error) {
	var indexes map[string]struct {
		Aliases  map[string]any
		Mappings struct {
			Meta struct{ Websearch stamp } `json:"_meta"`
		}
	}
	// An index with none of the parts in filter_path would be left out, and all have a uuid.
	path := "/" + c.alias + "," + c.alias + indexInfix + "*?ignore_unavailable=true&expand_wildcards=open,closed" +
		"&filter_path=*.aliases,*.mappings._meta.websearch,*.settings.index.uuid"
	if err := c.insist(ctx, http.MethodGet, path, nil, &indexes); err != nil {
		return nil, err
	}
	l := &listing{}
	for _, name := range slices.Sorted(maps.Keys(indexes)) {
		_, live := indexes[name].Aliases[c.alias]
		// A copy of an index has its stamp too, but not its name.
		made, named := indexes[name].Mappings.Meta.Websearch, len(name) == len(c.indexName()) && strings.HasPrefix(name, c.alias+indexInfix)
		switch ours := named && made.Alias == c.alias; {
		case name == c.alias:
			return nil, fmt.Errorf("%s is an index that webSearch did not make; publish under another name", c)
		case !ours && (live || !strings.HasPrefix(name, c.alias+indexInfix)):
			return nil, fmt.Errorf("%s leads to the index %s, which webSearch did not make for it; publish under another name", c, c.safe(name))
		case !ours:
		case made.Publisher == publisher && live:
			l.live = append(l.live, name)
		case made.Publisher == publisher:
			l.unfinished = append(l.unfinished, name)
		case live:
			if l.others = append(l.others, c.safe(made.Publisher)); !made.isCurrent() {
				l.outdated = append(l.outdated, c.safe(made.Publisher))
			}
		}
	}
	slices.Sort(l.others)
	return l, nil
}

// change applies the actions in one step, or none of them.
func (c *Cluster) change(ctx context.Context, actions ...object) error {
	var reply struct{ Acknowledged bool }
	if err := c.insist(ctx, http.MethodPost, "/_aliases", object{"actions": actions}, &reply); err != nil {
		return err
	} else if !reply.Acknowledged {
		return errors.New("the cluster did not confirm the change of alias")
	}
	return nil
}

func stopFilling(name string) object {
	return object{"remove": object{"index": name, "alias": fillingAlias(name), "must_exist": true}}
}

func deleteIndex(name string) object { return object{"remove_index": object{"index": name}} }

// discard deletes those of a publisher's indexes that are not live, and reports whether one is.
func (c *Cluster) discard(ctx context.Context, publisher string, names []string) (live bool, err error) {
	for _, name := range names {
		if err := c.change(ctx, stopFilling(name)); err != nil && refused(err).status != http.StatusNotFound {
			return false, err
		}
		now, err := c.list(ctx, publisher)
		if err != nil {
			return false, err
		}
		if live = live || slices.Contains(now.live, name); slices.Contains(now.unfinished, name) {
			if err := c.change(ctx, deleteIndex(name)); err != nil && !isMissingIndex(err) {
				return false, err
			}
		}
	}
	return live, nil
}

// swap makes name, if there is one, the publisher's only index. Of two publishes that overlap at
// least one sees the other's index here and deletes it, so they are never both live.
func (c *Cluster) swap(ctx context.Context, publisher, name string) error {
	gone := false
	return c.retry(ctx, publishAttempts, func(err error) bool { return isMissingIndex(err) && !gone }, func() error {
		now, err := c.list(ctx, publisher)
		if err != nil {
			return err
		}
		var actions []object
		if name != "" {
			gone = !slices.Contains(now.unfinished, name)
			actions = append(actions, stopFilling(name), object{"add": object{"index": name, "alias": c.alias}})
		}
		for _, old := range slices.Concat(now.live, now.unfinished) {
			if old != name {
				actions = append(actions, deleteIndex(old))
			}
		}
		if len(actions) == 0 {
			return nil
		}
		return c.change(ctx, actions...)
	})
}
