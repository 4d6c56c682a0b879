//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A target is the most that a ratio of our cost to a peer's may be.
type target float64

const noTarget target = 0

// A figure is a time or a size.
type figure interface{ time.Duration | int64 }

// section begins a table, under a sentence or two on its method.
func section(title, method string, columns ...string) {
	fmt.Printf("\n### %s\n\n%s\n\n", title, method)
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

// comparisons begins a table for the rows of compare and limit.
func comparisons(title, method string) {
	section(title, method, "work", "webSearch", "beside", "ratio", "target", "holds")
}

// compare prints our cost as a share of a peer's.
func compare[T figure](work string, our T, peer string, their T, most target) {
	ratio := float64(our) / float64(their)
	goal, verdict := "", ""
	if most != noTarget {
		goal, verdict = fmt.Sprintf("at most %.3g×", most), yesOrNo(ratio <= float64(most))
	}
	row(work, show(our), peer+": "+show(their), fmt.Sprintf("%.3g×", ratio), goal, verdict)
}

// faster prints how many times faster we are than a peer.
func faster(work string, our time.Duration, peer string, their time.Duration, least float64) {
	ratio := float64(their) / float64(our)
	row(work, show(our), peer+": "+show(their), fmt.Sprintf("%.3g× faster", ratio), fmt.Sprintf("at least %g× faster", least), yesOrNo(ratio >= least))
}

// limit prints a cost whose target is not a ratio.
func limit[T figure](work string, our, under T) {
	row(work, show(our), "", "", "under "+show(under), yesOrNo(our < under))
}

// report prints a cost that has no peer and no target.
func report[T figure](work string, our T) { row(work, show(our), "", "", "", "") }

func yesOrNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

func show[T figure](f T) string {
	d, isTime := any(f).(time.Duration)
	switch {
	case !isTime:
		return fmt.Sprintf("%.1f MB", float64(f)/1e6)
	case d < time.Second:
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

func describe(pages string) string {
	files, size := contents(pages)
	return fmt.Sprintf("%d files, %s", files, show(size))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
