//go:build !unix

package index

import "os"

// giveToOwner does nothing where a new file inherits its directory's permissions.
func giveToOwner(*os.File) {}
