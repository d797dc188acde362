package testenv

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

// Controller is the controller, running in the test's process under its own ServiceAccount.
type Controller struct {
	// Proxy carries all its requests.
	Proxy *faultproxy.Proxy
	// Logs holds its log, from level info.
	Logs *observer.ObservedLogs
	// Address serves its probes and metrics.
	Address string
	// Stop ends it, and returns once it has. The end of the test does so too.
	Stop func()

	env   *Env
	syncs *syncLog
}

// StartController starts a controller, after any edits to its configuration, and waits until it is ready.
func (e *Env) StartController(t testing.TB, edits ...func(*controllers.Config)) *Controller {
	t.Helper()
	return e.StartControllerBehind(t, e.Proxy(t), edits...)
}

// StartControllerBehind is StartController with a proxy that may have faults from the start.
func (e *Env) StartControllerBehind(t testing.TB, proxy *faultproxy.Proxy, edits ...func(*controllers.Config)) *Controller {
	t.Helper()
	core, logs := observer.New(zap.InfoLevel)
	syncs := &syncLog{LevelEnabler: zap.DebugLevel}
	config := controllers.Config{RESTConfig: proxy.Config(e.ControllerConfig(t)), Logger: zap.New(zapcore.NewTee(core, syncs)), HTTPAddress: FreeAddress(t)}
	for _, edit := range edits {
		edit(&config)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- controllers.Run(ctx, config) }()

	c := &Controller{Proxy: proxy, Logs: logs, Address: config.HTTPAddress, env: e, syncs: syncs}
	c.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("the controller ended with: %v", err)
		}
	})
	t.Cleanup(func() {
		if c.Stop(); t.Failed() {
			c.showLog(t)
		}
	})
	Eventually(t, "the controller is ready", func() error {
		_, err := c.Get(ctx, "/readyz")
		return err
	})
	return c
}

// Get returns the body of one of the controller's routes. Any answer but 200 is an error.
func (c *Controller) Get(ctx context.Context, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+c.Address+path, nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}

func (c *Controller) showLog(t testing.TB) {
	const lastLines = 40
	entries := c.Logs.All()
	for _, entry := range entries[max(0, len(entries)-lastLines):] {
		t.Logf("controller: %s %s %v", entry.Time.Format("15:04:05.000"), entry.Message, entry.ContextMap())
	}
}
