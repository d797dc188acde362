package faultproxy

import (
	"context"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/client-go/rest"
)

// Proxy listens on loopback. It has no credentials: it passes on the client's token.
type Proxy struct {
	front       *httptest.Server
	back        *httputil.ReverseProxy
	connections atomic.Int64

	mu       sync.Mutex
	rules    []*rule
	stalls   []*rule
	requests []*Request
	open     map[*Request]context.CancelFunc
}

type rule struct {
	match  Match
	fault  Fault
	left   int // Negative is no limit.
	lifted chan struct{}
}

// Start returns a proxy for the server that config names.
func Start(config *rest.Config) (*Proxy, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	tlsConfig, err := rest.TLSConfigFor(rest.AnonymousClientConfig(config))
	if err != nil {
		return nil, err
	}
	silent := log.New(io.Discard, "", 0)
	p := &Proxy{open: map[*Request]context.CancelFunc{}}
	p.back = &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:     &http.Transport{TLSClientConfig: tlsConfig, ForceAttemptHTTP2: true},
		FlushInterval: -1,
		ErrorLog:      silent,
		ErrorHandler:  func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	p.front = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.front.EnableHTTP2 = true
	p.front.Config.ErrorLog = silent
	p.front.Config.ConnState = p.countConnection
	p.front.StartTLS()
	return p, nil
}

// Config returns a copy of config that goes through the proxy.
func (p *Proxy) Config(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Host = p.front.URL
	config.TLSClientConfig = rest.TLSClientConfig{
		CAData: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.front.Certificate().Raw}),
	}
	return config
}

// Close breaks off every request and stops listening.
func (p *Proxy) Close() {
	_ = p.front.Config.Close() // Unlike front.Close, it does not wait for watches.
	p.front.Close()
	(&http.Client{Transport: p.back.Transport}).CloseIdleConnections()
}

// Inject applies a fault to matching requests until lift is called. Where
// several faults match, the oldest applies.
func (p *Proxy) Inject(match Match, fault Fault) (lift func()) {
	return p.InjectTimes(-1, match, fault)
}

// InjectTimes is Inject for the next few matching requests only.
func (p *Proxy) InjectTimes(times int, match Match, fault Fault) (lift func()) {
	return p.add(&p.rules, &rule{match: match, fault: fault, left: times})
}

// StallWatches holds back the events of matching watches, open or yet to be
// opened, so that the client's cache goes stale. resume delivers them.
func (p *Proxy) StallWatches(match Match) (resume func()) {
	return p.add(&p.stalls, &rule{match: match, left: -1})
}

// CutWatches breaks off the matching watches that are open, and returns their number.
func (p *Proxy) CutWatches(match Match) (cut int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for request, cancel := range p.open {
		if request.Verb == "watch" && match.matches(*request) {
			cancel()
			cut++
		}
	}
	return cut
}

// Requests returns the matching requests since the last Reset, oldest first.
func (p *Proxy) Requests(match Match) (requests []Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, request := range p.requests {
		if match.matches(*request) {
			requests = append(requests, *request)
		}
	}
	return requests
}

// Reset forgets the recorded requests. Faults stay.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

// Open returns the matching requests that have not ended, such as watches.
func (p *Proxy) Open(match Match) (requests []Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for request := range p.open {
		if match.matches(*request) {
			requests = append(requests, *request)
		}
	}
	return requests
}

// Connections is the number of TCP connections that clients hold open.
func (p *Proxy) Connections() int { return int(p.connections.Load()) }

func (p *Proxy) countConnection(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		p.connections.Add(1)
	case http.StateClosed, http.StateHijacked:
		p.connections.Add(-1)
	}
}

func (p *Proxy) add(list *[]*rule, added *rule) (lift func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	added.lifted = make(chan struct{})
	*list = append(*list, added)
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		*list = slices.DeleteFunc(*list, func(r *rule) bool { return r == added })
		close(added.lifted)
	})
}

// take returns the first rule of a list that applies to the request, or nil.
func (p *Proxy) take(list *[]*rule, request *Request) *rule {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range *list {
		if r.left != 0 && r.match.matches(*request) {
			r.left = max(r.left-1, -1)
			return r
		}
	}
	return nil
}
