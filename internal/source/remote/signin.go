package remote

import (
	"slices"
	"strings"

	"websearch/internal/weburl"
)

// LeadsToSignIn spots the redirect that a private site gives strangers. Taken for a move, it would
// put the sign-in form in the place of the site. Manuals have pages about signing in too, so the
// sign must be one that the first address did not have.
func LeadsToSignIn(from, to string) bool {
	if saysWhereToReturn(to) && !saysWhereToReturn(from) {
		return true
	}
	path := strings.ToLower(weburl.WithoutQuery(to)[len(weburl.Origin(to)):])
	names := strings.Split(strings.Trim(path, "/"), "/")
	if last := len(names) - 1; weburl.Origin(from) == weburl.Origin(to) && !strings.Contains(to, "?") {
		if last > 0 && strings.HasPrefix(names[last], "index.") {
			last--
		}
		names = names[last:] // a folder of that name is only a subject
	}
	return slices.ContainsFunc(names, func(name string) bool {
		switch name, _, _ = strings.Cut(name, "."); name {
		case "login", "log-in", "logon", "signin", "sign-in", "sign_in", "sso", "authorize", "wp-login":
			return !strings.Contains(strings.ToLower(from[len(weburl.Origin(from)):]), "/"+name)
		}
		return false
	})
}

func saysWhereToReturn(address string) bool {
	_, query, _ := strings.Cut(strings.ToLower(address), "?")
	for parameter := range strings.SplitSeq(query, "&") {
		switch key, value, _ := strings.Cut(parameter, "="); key {
		case "next", "continue", "return", "return_to", "returnto", "returnurl", "redirect_uri", "redirect_to":
			return strings.Contains(weburl.Unescape(value), "/")
		}
	}
	return false
}
