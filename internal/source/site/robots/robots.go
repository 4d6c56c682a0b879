// Package robots reads robots.txt as RFC 9309 defines it, with Crawl-delay and Sitemap.
package robots

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"websearch/internal/decode"
)

// Agent is the name that robots.txt and X-Robots-Tag call this program by, in any letter case.
const Agent = "webSearch"

// MaxSize is how much of a file is read. The RFC asks for at least 500 KiB.
const MaxSize = 1 << 20

// Rules are what one robots.txt asks of this program. The zero value allows everything.
type Rules struct {
	Delay    time.Duration // between requests
	Sitemaps []string      // as written
	rules    []rule        // the one that wins comes first
}

type rule struct {
	allow    bool
	parts    []string // what lies between the wildcards
	anchored bool     // it ends in $
	length   int
}

// Parse reads a robots.txt. Lines that it does not understand are passed over.
func Parse(file []byte) *Rules { return parse(file, false) }

// ParseDelayAsRule is Parse, but a Crawl-delay ends a list of agents as a rule does. The output of
// the classroom engines depends on that.
func ParseDelayAsRule(file []byte) *Rules { return parse(file, true) }

func parse(file []byte, delayIsRule bool) *Rules {
	text, _ := io.ReadAll(io.LimitReader(decode.Text(bytes.NewReader(file)), MaxSize+1))
	if len(text) > MaxSize { // half a rule would be a wider rule
		text = text[:bytes.LastIndexAny(text, "\r\n")+1]
	}
	var ours, everyones Rules
	var sitemaps []string
	var named, forUs, forAll, inAgents bool
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "sitemap":
			if value != "" {
				sitemaps = append(sitemaps, value)
			}
		case "user-agent":
			if !inAgents {
				inAgents, forUs, forAll = true, false, false
			}
			name := productToken(value)
			forUs, forAll = forUs || strings.EqualFold(name, Agent), forAll || name == "*"
			named = named || forUs
		case "allow", "disallow", "crawl-delay":
			// By the RFC only a rule ends a list of agents. A delay is for those named before it.
			inAgents = inAgents && key == "crawl-delay" && !delayIsRule
			if forUs {
				ours.add(key, value)
			} else if forAll {
				everyones.add(key, value)
			}
		}
	}
	if !named {
		ours = everyones
	}
	ours.Sitemaps = sitemaps
	slices.SortFunc(ours.rules, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return &ours
}

// rank puts the longest rule first, and Allow before a Disallow of its length.
func (r rule) rank() int {
	if r.allow {
		return 2*r.length + 1
	}
	return 2 * r.length
}

// productToken drops what follows a crawler's name, such as its version.
func productToken(agent string) string {
	if end := strings.IndexAny(agent, "/ \t(;,"); end >= 0 {
		return agent[:end]
	}
	return agent
}

func (r *Rules) add(key, value string) {
	if key == "crawl-delay" {
		r.Delay = max(r.Delay, parseDelay(value))
		return
	}
	if value == "" {
		return
	}
	if value[0] != '/' && value[0] != '*' {
		value = "/" + value
	}
	added := rule{allow: key == "allow"}
	if value, added.anchored = strings.CutSuffix(value, "$"); added.anchored {
		added.length++
	}
	for i, part := range strings.Split(value, "*") {
		part = canonical(part)
		added.parts = append(added.parts, part)
		added.length += len(part) + min(i, 1)
	}
	r.rules = append(r.rules, added)
}

// parseDelay reads seconds, as in "5", "0.5" or "5 seconds", or a duration such as "500ms".
func parseDelay(value string) time.Duration {
	if delay, err := time.ParseDuration(value); err == nil {
		return delay
	}
	number := value[:len(value)-len(strings.TrimLeft(value, "0123456789.,"))]
	seconds, _ := strconv.ParseFloat(strings.ReplaceAll(number, ",", "."), 64)
	return time.Duration(min(seconds, 1e9) * float64(time.Second))
}

// canonical undoes percent escapes, so that a rule and a URL agree however each spelt a character.
// An escaped slash, question mark or percent sign means something else than a bare one, and stays.
func canonical(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var out strings.Builder
	inQuery := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		inQuery = inQuery || c == '?'
		if c == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(value), i+2
				if !inQuery && (c == '/' || c == '?') {
					out.WriteString(strings.ToUpper(text[i-2 : i+1]))
					continue
				}
			}
		}
		if out.WriteByte(c); c == '%' {
			out.WriteString("25")
		}
	}
	return out.String()
}

// Allows reports whether a path, with its query if it has one, may be fetched.
func (r *Rules) Allows(path string) bool {
	if len(r.rules) == 0 || path == "/robots.txt" {
		return true
	}
	path = canonical(path)
	for i := range r.rules {
		if r.rules[i].matches(path) {
			return r.rules[i].allow
		}
	}
	return true
}

// matches takes each part at its first place, which never loses a match and needs no backtracking.
func (r *rule) matches(path string) bool {
	path, ok := strings.CutPrefix(path, r.parts[0])
	if !ok {
		return false
	}
	for i, part := range r.parts[1:] {
		if r.anchored && i == len(r.parts)-2 {
			return strings.HasSuffix(path, part)
		}
		if _, path, ok = strings.Cut(path, part); !ok {
			return false
		}
	}
	return !r.anchored || path == ""
}
