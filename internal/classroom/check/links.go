package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/classroom/classic"
	"websearch/internal/printable"
)

// shownLinks is the longest list that is given whole. A longer one keeps the links near those that matter.
const shownLinks = 30

// A fork is a step of the right walk, at which the program may have gone astray.
type fork struct {
	classic.Step
	*choices
	dropsRepeats bool // doing so would explain the program's output
}

// choices are the links of a page, as they are printed.
type choices struct {
	page     *classic.Page
	links    []string
	firstUse map[string]int
	distinct []string // links, without the repeats
	taken    int      // the link that leads to the program's page, or -1
}

// walkCause lists the links of the page where the program most likely left the walk. Steps to
// pages that were seen before print nothing, so any step since the last right page may be the one.
func (f *failure) walkCause(d *difference) cause {
	got := strings.TrimSpace(d.got)
	printed := map[string]bool{}
	for line := range strings.Lines(string(f.want.output[:d.start])) {
		if !isTerm(line) {
			printed[strings.TrimSpace(line)] = true
		}
	}
	var best *fork
	choicesOf := map[string]*choices{}
	for _, step := range f.want.steps[d.start] {
		if choicesOf[step.From] == nil {
			choicesOf[step.From] = newChoices(f.want.pages[step.From], got)
		}
		next := newFork(step, choicesOf[step.From], got, printed)
		if best == nil || next.likelihood() > best.likelihood() {
			best = next
		}
	}
	if best == nil {
		return cause{}
	}

	c := cause{links: best.list(printed)}
	if best.taken < 0 && got != "" {
		c.gotFrom = quoteSource(best.page, got)
	}
	if ignored := f.want.dialect.Explain(*best.page).Ignored; len(ignored) > 0 {
		for i, href := range ignored {
			ignored[i] = strconv.Quote(href)
		}
		c.links = append(c.links, clip("These do not begin http:// or https://, and do not count: "+strings.Join(ignored, ", ")))
	}
	if best.dropsRepeats {
		c.notes = append(c.notes, fmt.Sprintf("A program that drops repeated links counts %d here, and goes this way. Repeats must be kept.", len(best.distinct)))
	}
	isStart := slices.ContainsFunc(f.of.starts, func(start classic.Start) bool { return start.URL == got })
	switch {
	case best.taken >= 0 && best.Hop == 0:
		c.notes = append(c.notes, "The program took a link where the walk ends.")
	case best.taken >= 0:
	case best.dropsRepeats:
		c.notes = append(c.notes, "That way leads to a page that was seen before, and so prints nothing.")
	case best.Hop > 0 && (got == "" || isStart):
		c.notes = append(c.notes, "The program took no link to a new page: it stopped, or took one that was seen before.")
	case got != "" && !isStart:
		c.notes = append(c.notes, "The program's page is none of these links.")
	}
	return c
}

func newChoices(page *classic.Page, got string) *choices {
	c := &choices{page: page, firstUse: map[string]int{}}
	for i, link := range page.Links {
		if page.Resolve != nil {
			link = page.Resolve(link)
		}
		link = printable.String(link)
		c.links = append(c.links, link)
		if _, repeated := c.firstUse[link]; !repeated {
			c.firstUse[link] = i
			c.distinct = append(c.distinct, link)
		}
	}
	c.taken = slices.Index(c.links, got)
	return c
}

func newFork(step classic.Step, c *choices, got string, printed map[string]bool) *fork {
	f := &fork{Step: step, choices: c}
	if step.Hop == 0 {
		return f
	}
	right := c.links[step.Link]
	other := c.distinct[classic.Pick(step.Number, len(c.distinct))]
	// A hop to a page that was seen before leaves no line to compare.
	leftNoLine := printed[other] && !printed[right] && c.taken < 0
	f.dropsRepeats = other != right && (other == got || leftNoLine)
	return f
}

// likelihood orders forks by how well each explains the program's output.
func (f *fork) likelihood() int {
	switch {
	case f.dropsRepeats:
		return 4
	case f.taken >= 0 && f.Hop > 0:
		return 3
	case f.taken >= 0:
		return 2
	case f.Hop > 0:
		return 1
	}
	return 0
}

func (f *fork) list(printed map[string]bool) []string {
	where, right := fmt.Sprintf("at hop %d, whose draw is %d", f.Hop, f.Number), f.Link
	if f.Hop == 0 {
		where, right = "where the walk ends", -1
	}
	lines := []string{fmt.Sprintf("%d on %s, %s", len(f.links), clip(f.From), where)}
	isNear := func(i, mark int) bool { return mark >= 0 && max(i-mark, mark-i) <= 2 }
	for i, link := range f.links {
		if len(f.links) > shownLinks && !isNear(i, 0) && !isNear(i, right) && !isNear(i, f.taken) {
			if lines[len(lines)-1] != "..." {
				lines = append(lines, "...")
			}
			continue
		}
		line := fmt.Sprintf("%*d %s", len(strconv.Itoa(len(f.links)-1)), i, clip(link))
		if first := f.firstUse[link]; first < i {
			line += fmt.Sprintf(" (repeats link %d)", first)
		}
		if printed[link] {
			line += " (seen before)"
		}
		if i == right {
			line += "  <- the draw picks this one"
		}
		if i == f.taken {
			line += "  <- the program took this one"
		}
		lines = append(lines, line)
	}
	return lines
}
