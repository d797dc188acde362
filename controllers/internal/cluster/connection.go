package cluster

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
)

// Connect makes an HTTP client that shares its connections with no other.
//
// hangUp closes them all. Closing only the idle ones would miss a connection
// whose last request was cancelled, and has yet to be cleared away.
func Connect(config *rest.Config) (client *http.Client, hangUp func(), err error) {
	dial := config.Dial
	if dial == nil {
		dial = (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext
	}
	dialer := connrotation.NewDialer(dial)
	var hungUp atomic.Bool
	config = rest.CopyConfig(config)
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := dialer.DialContext(ctx, network, address)
		// A dial outlives the request that began it.
		if hungUp.Load() {
			dialer.CloseAll()
		}
		return connection, err
	}
	client, err = rest.HTTPClientFor(config)
	return client, func() {
		hungUp.Store(true)
		dialer.CloseAll()
	}, err
}
