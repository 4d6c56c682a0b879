//go:build !linux

package check

import "os/exec"

// IsSupervisor is always false: only Linux lets a process adopt a program's orphans.
func IsSupervisor([]string) bool { return false }

// Supervise is never called.
func Supervise([]string) {}

func runSupervised(cmd *exec.Cmd) ending { return runContained(cmd) }

func adoptOrphans() (endOrphans func()) { return func() {} }
