//go:build !linux && !darwin && !windows

package folder

import "io/fs"

func isInCloud(fs.FileInfo) bool { return false }
