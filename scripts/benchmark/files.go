//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"time"

	"websearch/scripts/benchmark/corpus"
)

// searchTurns is how often each name is looked for.
const searchTurns = 21

// files indexes a tree of files that are mostly not text, and finds some by name.
func (b *bench) files() error {
	tree := b.path(fmt.Sprintf("files-%d", b.manyPages))
	if err := once(tree, func(top string) error { return corpus.Tree(top, b.manyPages) }); err != nil {
		return err
	}
	listing := func() (cost, error) {
		cmd := exec.Command("find", tree, "-printf", `%p %s %T@\n`) // its output goes to the null device
		start := time.Now()
		err := cmd.Run()
		return cost{took: time.Since(start)}, err
	}
	refreshing := func() (cost, error) { return measureMemory(b.indexCommand(ours(tree), tree)) }
	afterListing := func(timed job) job { // which brings the tree into the system's cache
		return func() (cost, error) {
			if c, err := listing(); err != nil {
				return c, err
			}
			return timed()
		}
	}
	c, err := inTurns(b.runs, afterListing(listing), afterListing(b.building(tree)), afterListing(refreshing))
	if err != nil {
		return err
	}
	found, built, refreshed := c[0], c[1], c[2]
	if !strings.Contains(refreshed.output, "0 added, 0 changed, 0 removed") {
		return fmt.Errorf("the refresh found changes: %s", refreshed.output)
	}
	comparisons(fmt.Sprintf("A home folder of %d files", b.manyPages), fmt.Sprintf("One file in %d is a note, and the others are known only by name. "+
		"The tree is in the system's cache. Each time is the median of %d runs, or for a search of %d, as a process.", corpus.TextShare, b.runs, searchTurns))
	compare("first index", built.took, "find -printf", found.took, 6)
	compare("refresh with no change", refreshed.took, "find -printf", found.took, 1.5)
	limit("peak memory of the first index", built.memory, 1000e6)
	limit("peak memory of the refresh", refreshed.memory, 1000e6)
	return b.filesBesidePlocate(tree)
}

func (b *bench) filesBesidePlocate(tree string) error {
	database := tree + ".plocate"
	if _, err := measure(exec.Command("updatedb", "--require-visibility", "0", "--prunepaths", "", "--prunefs", "",
		"--prune-bind-mounts", "0", "--database-root", tree, "--output", fresh(database))); err != nil {
		return err
	}
	c, err := inTurns(searchTurns,
		findingNames(b.binary(), "search", "--index", ours(tree)),
		findingNames("plocate", "--database", database, "--ignore-case", "--limit", "10"))
	if err != nil {
		return err
	}
	compare("a search by name", c[0].took, "plocate", c[1].took, 4)
	compare("size", diskSize(ours(tree)), "plocate", diskSize(database), noTarget)
	return nil
}

// findingNames returns a job whose time is the mean of a command's, over some names that it must find.
func findingNames(program string, args ...string) job {
	return func() (mean cost, err error) {
		names := corpus.TreeNames()
		for _, name := range names {
			cmd := exec.Command(program, args...)
			cmd.Args = append(cmd.Args, name)
			c, err := measure(cmd)
			if err != nil {
				return c, err
			} else if !strings.Contains(c.output, "/"+name+"-") {
				return c, fmt.Errorf("%s found no such file", cmd)
			}
			mean.took += c.took / time.Duration(len(names))
		}
		return mean, nil
	}
}
