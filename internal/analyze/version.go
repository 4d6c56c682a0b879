package analyze

import "strconv"

// splitVersion counts the changes to how text is split and folded. Raise it with any such change,
// and raise a language's version with any change to its stemmer or its small words.
const splitVersion = 2

// Version names all that decides the terms and stems of a page in a language.
func Version(code string) string {
	version := strconv.Itoa(splitVersion)
	var seen [otherScript]bool
	for i := range languages {
		l := &languages[i]
		servesScript := l.script < otherScript && !seen[l.script]
		if servesScript {
			seen[l.script] = true
		}
		if l.version > 0 && (servesScript || l.code == code) {
			version += "," + l.code + strconv.Itoa(l.version)
		}
	}
	return version
}
