//go:build !unix

package pdf

import "io/fs"

// isOwn trusts Windows, which keeps each user's cache folder private.
func isOwn(fs.FileInfo) bool { return true }
