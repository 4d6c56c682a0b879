//go:build !linux

package web

import "net/netip"

// connectedUser cannot tell this machine's users apart on this system.
func connectedUser(_, _ netip.AddrPort) string { return "" }
