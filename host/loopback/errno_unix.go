//go:build unix

package loopback

import "syscall"

const errAddressInUse = syscall.EADDRINUSE
