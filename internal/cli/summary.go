package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"websearch/internal/indexer"
	"websearch/internal/printable"
	"websearch/internal/source"
)

// failuresShown keeps a broken site from flooding a terminal. Other output gets them all.
const failuresShown = 20

func printReport(out io.Writer, location string, report *indexer.Report, took time.Duration) {
	fmt.Fprintf(out, "Indexed %s: %s in %.1f s\n", printable.String(location), plural(report.Pages, "page"), took.Seconds())
	fmt.Fprintf(out, "  %d added, %d changed, %d removed, %d skipped, %d failed\n",
		report.Added, report.Changed, report.Removed, report.AllSkipped(), len(report.Failed))
	if len(report.Earlier) > 0 {
		fmt.Fprintf(out, "  %s of lost text (such as %s)\n", earlierCopies(len(report.Earlier)), printable.String(report.Earlier[0].URL))
	}
	printDetails(out, report.Tally, report.Notes, isTerminalStream(out))
}

// printDetails says what a source left out, and why.
func printDetails(out io.Writer, tally indexer.Tally, notes []string, brief bool) {
	for _, skips := range tally.Skipped {
		fmt.Fprintf(out, "  skipped %s\n", describeSkips(skips))
	}
	if tally.ByName > 0 {
		fmt.Fprintf(out, "  found by name only: %s\n", plural(tally.ByName, "file"))
	}
	for _, skips := range tally.NotRead {
		fmt.Fprintf(out, "    %s\n", describeSkips(skips))
		if skips.Cause == source.UnknownType && len(tally.Unread) > 0 {
			fmt.Fprintf(out, "      %s\n", printable.String(byExtension(tally.Unread)))
		}
	}
	if tally.Duplicates > 0 {
		fmt.Fprintf(out, "  found with an identical page: %s\n", plural(tally.Duplicates, "page"))
	}
	for _, note := range notes {
		fmt.Fprintf(out, "  %s\n", printable.String(note))
	}
	for i, page := range tally.Failed {
		if brief && i == failuresShown {
			fmt.Fprintf(out, "  and %d more; `webSearch status SOURCE` lists them all\n", len(tally.Failed)-i)
			break
		}
		line := page.URL + ": " + page.Reason
		switch {
		case page.Reader == source.TitleOnly && page.HasText() && !page.HasEarlier():
			line += "; it is found by its bookmark's title"
		case page.HasText() && page.Cause != source.PartlyRead || page.HasEarlier():
			line += "; the earlier copy is kept"
		case page.HasText():
			line += "; the rest is indexed"
		}
		if page.Details().Referrer != "" {
			line += " (linked from " + page.Details().Referrer + ")"
		}
		fmt.Fprintf(out, "  failed: %s\n", printable.String(line))
	}
}

func describeSkips(skips indexer.Skips) string {
	_, words := describeCause(skips.Cause)
	return fmt.Sprintf("%d: %s (such as %s)", skips.Count, words, printable.String(skips.Example))
}

// printRepair says exactly what damage has cost a source.
func printRepair(out io.Writer, location string, repair *indexer.Repair) {
	if repair == nil {
		return
	}
	cost := "no page was lost"
	if lost := len(repair.Lost) + repair.Unnamed; lost > 0 {
		cost = plural(lost, "page") + " could not be saved, and a refresh will read whatever is still there"
	}
	fmt.Fprintf(out, "Damaged files of the index were rebuilt for %s: %s\n", printable.String(location), cost)
	if repair.CatalogLost {
		fmt.Fprintln(out, "  Its list of skipped and failed pages is lost until the next refresh.")
	}
	if repair.Nameless > 0 {
		fmt.Fprintf(out, "  %s had lost the address, and can be found below %s\n", plural(repair.Nameless, "text"), indexer.LostAndFound)
	}
	printSetAside(out, repair.SetAside)
	for _, address := range repair.Lost {
		fmt.Fprintf(out, "  lost: %s\n", printable.String(address))
	}
}

func printSetAside(out io.Writer, paths []string) {
	for _, path := range paths {
		fmt.Fprintf(out, "  set aside: %s (a damaged file, which `webSearch index --erase` deletes)\n", printable.String(path))
	}
}

type skipGroup struct {
	Cause   string `json:"cause"`
	Reason  string `json:"reason"`
	Count   int    `json:"count"`
	Example string `json:"example,omitempty"`

	Extensions map[string]int `json:"extensions,omitempty"` // of the files whose type is not read
}

// skipGroups lists for scripts every page whose text was not indexed, though it may be found otherwise.
func skipGroups(tally indexer.Tally) []skipGroup {
	groups := []skipGroup{}
	for _, skips := range tally.WithoutText() {
		name, words := describeCause(skips.Cause)
		group := skipGroup{Cause: name, Reason: words, Count: skips.Count, Example: skips.Example}
		if skips.Cause == source.UnknownType {
			group.Extensions = tally.Unread
		}
		groups = append(groups, group)
	}
	if tally.Duplicates > 0 {
		groups = append(groups, skipGroup{Cause: "duplicate", Reason: "the same as another page", Count: tally.Duplicates})
	}
	return groups
}

// byExtension lists the commonest extensions with their counts.
func byExtension(counts map[string]int) string {
	const mostShown = 10
	extensions := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var parts []string
	others := 0
	for i, extension := range extensions {
		if i < mostShown {
			parts = append(parts, fmt.Sprint(counts[extension], " ", cmp.Or(extension, "with no extension")))
		} else {
			others += counts[extension]
		}
	}
	if others > 0 {
		parts = append(parts, plural(others, "other"))
	}
	return strings.Join(parts, ", ")
}

// describeCause returns a cause's name for programs, and its words for people.
func describeCause(cause source.Cause) (name, words string) {
	causes := [...]struct{ name, words string }{
		source.Other:       {"other", "another reason"},
		source.ByOption:    {"option", "left out by an option"},
		source.HiddenName:  {"hidden", "a name that begins with a dot"},
		source.UnknownType: {"unknown_type", "a type of file that is not read"},
		source.NoText:      {"no_text", "no text, as in a blank page or a scan"},
		source.TooLarge:    {"too_large", "larger than the limit"},
		source.Locked:      {"password", "a password is needed"},
		source.Damaged:     {"damaged", "damaged"},
		source.Forbidden:   {"forbidden", "permission denied"},
		source.Gone:        {"gone", "no such page"},
		source.Unreachable: {"unreachable", "could not be reached"},
		source.Notice:      {"notice", "turned into a notice"},
		source.Robots:      {"robots", "forbidden by robots.txt"},
		source.NoIndex:     {"noindex", "asked not to be indexed"},
		source.Limit:       {"limit", "beyond a limit of the crawl"},
		source.Trap:        {"trap", "among URLs that have no end"},
		source.Generated:   {"generated", "made by a program, as dependencies and caches are; --no-ignore reads them"},
		source.Ignored:     {"gitignore", "left out by a .gitignore file; --no-ignore reads them"},
		source.InCloud:     {"in_cloud", "in the cloud, with only a placeholder on this machine"},
		source.LFSPointer:  {"lfs_pointer", "a Git LFS pointer"},
		source.PartlyRead:  {"partly_read", "could be read only in part"},
		source.Index:       {"index", "an index of webSearch"},
		source.Deleted:     {"deleted", "deleted mail"},
		source.SignIn:      {"forbidden", "credentials are needed"},
		source.Unlinked:    {"gone", "no longer linked"},
		source.NotAFile:    {"not_a_file", "not a file, or a link that is not followed"},
	}
	if int(cause) >= len(causes) {
		cause = source.Other
	}
	return causes[cause].name, causes[cause].words
}

func earlierCopies(n int) string {
	if n == 1 {
		return "1 earlier copy"
	}
	return fmt.Sprintf("%d earlier copies", n)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
