package health

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"
)

// state is a readiness that a test sets. The empty cause is ready.
type state struct{ cause atomic.Value }

func (s *state) ready() error {
	if cause, _ := s.cause.Load().(string); cause != "" {
		return errors.New(cause)
	}
	return nil
}

func TestMonitorLogsEachCauseOfAnOutageOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		core, logs := observer.New(zap.InfoLevel)
		var s state
		var recorded atomic.Bool
		s.cause.Store("syncing")
		go Monitor(t.Context(), s.ready, recorded.Store, zap.New(core))

		for _, step := range []struct {
			cause string
			lasts time.Duration
		}{
			{"syncing", grace / 2}, {"", time.Minute},
			{"blip", grace / 2}, {"", time.Minute},
			{"refused", time.Minute},
			{"read tcp 10.0.0.1:4001->10.0.0.2:443: reset", time.Minute},
			{"read tcp 10.0.0.1:4002->10.0.0.2:443: reset", time.Minute},
			{"refused", time.Minute}, {"", time.Minute},
			{"refused", time.Minute},
		} {
			s.cause.Store(step.cause)
			time.Sleep(step.lasts)
			synctest.Wait()
			if recorded.Load() != (step.cause == "") {
				t.Errorf("during %q the recorded readiness is %v", step.cause, recorded.Load())
			}
		}

		var got []string
		for _, entry := range logs.All() {
			cause, _ := entry.ContextMap()["cause"].(string)
			got = append(got, entry.Message+"|"+cause)
		}
		want := []string{"Ready|", "Not ready|refused", "Not ready|read tcp 10.0.0.1:4001->10.0.0.2:443: reset", "Ready|", "Not ready|refused"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestMonitorBoundsAnOutageWhoseTextKeepsChanging(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		core, logs := observer.New(zap.InfoLevel)
		go Monitor(t.Context(), func() error { return fmt.Errorf("at %v", time.Now()) }, func(bool) {}, zap.New(core))
		time.Sleep(time.Minute)
		if logs.Len() != maxCauses {
			t.Errorf("logged %d lines, want %d", logs.Len(), maxCauses)
		}
	})
}

func TestASlowStartIsNoError(t *testing.T) {
	for cause, want := range map[error]zapcore.Level{ErrStarting: zap.InfoLevel, io.EOF: zap.ErrorLevel} {
		core, logs := observer.New(zap.InfoLevel)
		synctest.Test(t, func(t *testing.T) {
			go Monitor(t.Context(), func() error { return cause }, func(bool) {}, zap.New(core))
			time.Sleep(2 * grace)
		})
		if got := logs.All(); len(got) != 1 || got[0].Level != want {
			t.Errorf("%v: logged %v, want one line at %s", cause, got, want)
		}
	}
}

func TestServe(t *testing.T) {
	defer goleak.VerifyNone(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var s state
	metrics := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "up 1\n") })
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- Serve(ctx, listener, Handler(s.ready, metrics), zap.NewNop()) }()

	for _, tc := range []struct{ cause, path, want string }{
		{"", "/readyz", "200 ok\n"},
		{"no CRD", "/readyz", "503 no CRD\n"},
		{"no\u202eCRD", "/readyz", `503 no\u202eCRD` + "\n"},
		{"no CRD", "/healthz", "200 ok\n"},
		{"no CRD", "/metrics", "200 up 1\n"},
	} {
		s.cause.Store(tc.cause)
		if got := get(t, "http://"+listener.Addr().String()+tc.path); got != tc.want {
			t.Errorf("%s with cause %q: got %q, want %q", tc.path, tc.cause, got, tc.want)
		}
	}
	stop()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%d %s", response.StatusCode, body)
}
