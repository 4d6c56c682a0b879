package site

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/source"
	"websearch/internal/weburl"
)

// A series is a chain of URLs that differ only in their numbers, such as /page/7 and /page/8. When
// its pages do too, they may be a year of readings or an empty list that never ends, and no look at
// them tells which. So the crawl asks for one page far ahead. Only an endless series has it, with a
// link that leads further still.
type series struct {
	read    func(address string) *source.Page // nil if the address may not be requested
	repeats int                               // pages so far that differ from another only in numbers
	seen    map[pageKind]int
	probes  map[direction]probe
}

const (
	fewestAlike = 10 // pages of a kind; random addresses seldom share a pattern so often
	farSteps    = 100_000
	farYears    = 400 // after which the calendar repeats, weekdays and all
	// longestNumber is the most digits of a counter or a time. More make a session's id.
	longestNumber = 13
)

// A pageKind is what the pages have in common that differ only in numbers.
type pageKind struct {
	pattern string
	wording uint64
}

type direction struct {
	pattern string
	sign    int
}

// A probe is what the page far ahead showed.
type probe struct {
	leadsOn bool
	wording uint64
}

// extent says how far the pages go that are like a given one.
type extent uint8

const (
	unknown extent = iota
	finite
	endless
)

func newSeries(read func(address string) *source.Page) *series {
	return &series{read: read, seen: map[pageKind]int{}, probes: map[direction]probe{}}
}

// extentOf takes in a page whose wording has come before, but not its text.
func (s *series) extentOf(n *node) extent {
	pattern, _ := splitNumbers(n.url)
	kind := pageKind{pattern, n.page.Details().Digest.Wording}
	s.seen[kind]++
	s.repeats++
	if s.seen[kind] < fewestAlike || s.repeats < many {
		return unknown
	}
	// A day belongs to the series of its month, and an item to that of its list.
	later, belowNewPage := map[string]string{}, false
	for steps := 0; n != nil && steps <= mostSteps; n, steps = n.parent, steps+1 {
		pattern, _ := splitNumbers(n.url)
		if next, ok := later[pattern]; ok {
			return s.extentAlong(n.url, next)
		}
		later[pattern] = n.url
		belowNewPage = belowNewPage || n.isNew || n.parent == nil
	}
	if belowNewPage {
		return finite
	}
	return unknown
}

// extentAlong judges the series that leads from one address to the next.
func (s *series) extentAlong(from, to string) extent {
	pattern, before := splitNumbers(from)
	_, numbers := splitNumbers(to)
	way := direction{pattern, compareNumbers(numbers, before)}
	result, asked := s.probes[way]
	if !asked {
		result = s.ask(way, farAhead(before, numbers))
		s.probes[way] = result
	}
	// Real tables may be followed by empty ones. They are not endless until those have begun.
	if result.leadsOn && s.seen[pageKind{pattern, result.wording}] > 0 {
		return endless
	}
	return finite
}

func (s *series) ask(way direction, far []string) probe {
	if far == nil {
		return probe{}
	}
	page := s.read(joinNumbers(way.pattern, far))
	if page == nil {
		return probe{}
	}
	for link := range page.Links.All() {
		pattern, numbers := splitNumbers(string(link))
		if pattern == way.pattern && compareNumbers(numbers, far) == way.sign {
			return probe{leadsOn: true, wording: page.Details().Digest.Wording}
		}
	}
	return probe{}
}

// farAhead continues the step from one list of numbers to the next. It returns nil if that passes zero.
func farAhead(before, numbers []string) []string {
	at := len(numbers) - 1
	for at > 0 && numbers[at] == before[at] {
		at--
	}
	if at < 0 {
		return nil
	}
	step := (valueOf(numbers[at]) - valueOf(before[at])) * farSteps
	year := slices.IndexFunc(numbers, startsWithYear)
	if year >= 0 && (at == year || len(numbers[at]) <= len("31")) {
		at, step = year, int64(farYears*compareNumbers(numbers, before))
		for range len(numbers[at]) - len("2026") {
			step *= 10
		}
	}
	value := valueOf(numbers[at]) + step
	if value < 0 {
		return nil
	}
	far, width := slices.Clone(numbers), 0
	if numbers[at][0] == '0' {
		width = len(numbers[at])
	}
	far[at] = fmt.Sprintf("%0*d", width, value)
	return far
}

// startsWithYear takes 2026, 202612 and 20261231.
func startsWithYear(number string) bool {
	return slices.Contains([]int{4, 6, 8}, len(number)) && "1800" <= number && number < "2300"
}

// numberSign stands for a number in a pattern. No normalized URL holds it.
const numberSign = "#"

// splitNumbers takes the numbers out of an address's path and query.
func splitNumbers(address string) (pattern string, numbers []string) {
	var out strings.Builder
	start := len(weburl.Origin(address))
	out.WriteString(address[:start])
	for rest := address[start:]; rest != ""; {
		size := len(rest) - len(strings.TrimLeftFunc(rest, isDigit))
		switch {
		case size > 0 && size <= longestNumber:
			numbers = append(numbers, rest[:size])
			out.WriteString(numberSign)
		case rest[0] == '%':
			size = min(len("%20"), len(rest))
			out.WriteString(rest[:size])
		default:
			size = max(size, 1)
			out.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
	return out.String(), numbers
}

func joinNumbers(pattern string, numbers []string) string {
	for _, number := range numbers {
		pattern = strings.Replace(pattern, numberSign, number, 1)
	}
	return pattern
}

func compareNumbers(a, b []string) int {
	return slices.CompareFunc(a, b, func(a, b string) int { return cmp.Compare(valueOf(a), valueOf(b)) })
}

func valueOf(number string) int64 {
	value, _ := strconv.ParseInt(number, 10, 64) // it is all digits, and short enough
	return value
}

func samePattern(a, b string) bool {
	first, _ := splitNumbers(a)
	second, _ := splitNumbers(b)
	return first == second
}
