package programs

import (
	"fmt"
	"os"
	"syscall"
)

// WithLock calls do while it holds the file at path against other processes.
// Test packages run side by side, and would otherwise install or build over each other.
func WithLock(path string, do func() error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	return do()
}
