package subprocess

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// These ports lie below the ephemeral range, so that no outgoing connection
// takes one before a program listens on it, or while that program restarts.
const firstPort, portCount = 10300, 22000

// FreeAddress returns a loopback host:port on which nothing listens.
func FreeAddress() (address string, err error) {
	for range 100 {
		address = fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(portCount))
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("finding a free port: %w", err)
}
