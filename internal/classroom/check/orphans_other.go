//go:build unix && !linux

package check

func adoptOrphans() (endOrphans func()) { return func() {} }
