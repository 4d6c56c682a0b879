package robots

import (
	"net/http"
	"strings"
)

// Tags returns what the X-Robots-Tag headers of a response ask of this program.
func Tags(header http.Header) (noIndex, noFollow bool) {
	for _, line := range header["X-Robots-Tag"] {
		forUs := true
		for item := range strings.SplitSeq(strings.ToLower(line), ",") {
			if name, rest, ok := strings.Cut(item, ":"); ok {
				name = strings.TrimSpace(name)
				if name == "unavailable_after" || strings.HasPrefix(name, "max-") || strings.Contains(name, " ") {
					continue // a rule with a value, or the time in such a value
				}
				forUs, item = name == "*" || strings.EqualFold(name, Agent), rest
			}
			for word := range strings.FieldsSeq(item) {
				noIndex = noIndex || forUs && (word == "noindex" || word == "none")
				noFollow = noFollow || forUs && (word == "nofollow" || word == "none")
			}
		}
	}
	return noIndex, noFollow
}
