package faultproxy

import (
	"context"
	"net/http"
)

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	request, err := describe(r)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer p.track(&request, cancel)()

	w = &reply{ResponseWriter: w, proxy: p, request: &request, ended: ctx.Done()}
	r = r.WithContext(ctx)
	if rule := p.take(&p.rules, &request); rule != nil {
		rule.fault(w, r, p.back, rule.lifted)
	} else {
		p.back.ServeHTTP(w, r)
	}
}

func (p *Proxy) track(request *Request, cancel context.CancelFunc) (untrack func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, request)
	p.open[request] = cancel
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.open, request)
	}
}

// reply records the status code, and holds back the events of a stalled watch.
type reply struct {
	http.ResponseWriter
	proxy   *Proxy
	request *Request
	ended   <-chan struct{}
}

func (r *reply) WriteHeader(code int) {
	r.proxy.mu.Lock()
	r.request.Code = code
	r.proxy.mu.Unlock()
	r.ResponseWriter.WriteHeader(code)
	if r.request.Verb == "watch" {
		_ = http.NewResponseController(r.ResponseWriter).Flush() // A stalled watch still opens.
	}
}

func (r *reply) Write(data []byte) (int, error) {
	for r.request.Verb == "watch" {
		stall := r.proxy.take(&r.proxy.stalls, r.request)
		if stall == nil {
			break
		}
		select {
		case <-stall.lifted:
		case <-r.ended:
			return 0, context.Canceled
		}
	}
	return r.ResponseWriter.Write(data)
}

// Unwrap lets the reverse proxy flush.
func (r *reply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
