package testenv

import (
	"net"
	"testing"
)

// RequireLoopbackOnly ends a test that could be reached from another host. Call it
// before starting one of Fission's processes, which listen on every address.
func RequireLoopbackOnly(t testing.TB) {
	t.Helper()
	interfaces, err := net.Interfaces()
	Must(t, err)
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			t.Fatalf("network interface %s is up, and Fission listens on every address: run go test -exec %s", device.Name, Path("hack", "loopback-only.sh"))
		}
	}
}
