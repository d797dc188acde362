//go:build !linux

package subprocess

import "syscall"

// Only Linux can end a child whose parent was killed.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
