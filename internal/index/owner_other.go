//go:build !unix

package index

import "os"

// GiveToOwner does nothing where a new file inherits its directory's permissions.
func GiveToOwner(*os.File) {}
