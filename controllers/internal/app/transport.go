package app

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
)

// firstAnswerWait is how long requests wait for the very first one to be answered.
const firstAnswerWait = time.Second

// transport feeds the pulse of each request. It also sends the first request
// alone: until a connection stands, each of the watches would open its own.
type transport struct {
	next     http.RoundTripper
	begun    atomic.Bool
	answered chan struct{}
}

func newTransport(next http.RoundTripper) http.RoundTripper {
	return &transport{next: next, answered: make(chan struct{})}
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.begun.CompareAndSwap(false, true) {
		defer close(t.answered)
	} else {
		t.awaitFirst(request)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if delay, told := retryAfter(response); told {
		return throttled(request, response, delay)
	}
	pulse.Beat(request.Context())
	return response, nil
}

func (t *transport) awaitFirst(request *http.Request) {
	select {
	case <-t.answered:
		return
	default:
	}
	select {
	case <-t.answered:
	case <-request.Context().Done():
	case <-time.After(firstAnswerWait):
	}
}
