package index

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/weburl"
)

// AddressKey is the key of an address that leads to a page, however its escapes are written.
func AddressKey(url string) string { return "u" + weburl.Unescape(url) }

// MessageKey is the key of the message that has a Message-ID.
func MessageKey(id string) string { return "m" + id }

// NameKey is the key of a name that a page goes by, however its accents are composed.
func NameKey(name string) string { return "n" + strings.ToLower(norm.NFC.String(name)) }
