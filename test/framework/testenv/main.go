package testenv

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// Main is the body of a TestMain whose tests share one Env. It does not return.
//
//	var env *testenv.Env
//
//	func TestMain(m *testing.M) { testenv.Main(m, &env, testenv.Options{Install: true}) }
func Main(m *testing.M, env **Env, options Options) {
	flag.Parse()
	t := &packageT{}
	t.run(func() {
		*env = Start(t, options)
		if m.Run() != 0 {
			t.Fail()
		}
	})
	for _, cleanup := range slices.Backward(t.cleanups) {
		t.run(cleanup)
	}
	if t.Failed() {
		os.Exit(1)
	}
	os.Exit(0)
}

// packageT stands in for a test in TestMain, which has none. It has the methods that helpers use.
type packageT struct {
	testing.TB
	failed atomic.Bool

	mu       sync.Mutex
	cleanups []func()
}

// run gives do a goroutine of its own, for FailNow to end.
func (t *packageT) run(do func()) {
	var group sync.WaitGroup
	group.Go(do)
	group.Wait()
}

func (t *packageT) Helper()                           {}
func (t *packageT) Name() string                      { return "TestMain" }
func (t *packageT) Context() context.Context          { return context.Background() }
func (t *packageT) Fail()                             { t.failed.Store(true) }
func (t *packageT) Failed() bool                      { return t.failed.Load() }
func (t *packageT) FailNow()                          { t.Fail(); runtime.Goexit() }
func (t *packageT) Log(args ...any)                   { fmt.Fprintln(os.Stderr, args...) }
func (t *packageT) Logf(format string, args ...any)   { t.Log(fmt.Sprintf(format, args...)) }
func (t *packageT) Error(args ...any)                 { t.Log("--- FAIL: TestMain:", fmt.Sprint(args...)); t.Fail() }
func (t *packageT) Errorf(format string, args ...any) { t.Error(fmt.Sprintf(format, args...)) }
func (t *packageT) Fatal(args ...any)                 { t.Error(args...); t.FailNow() }
func (t *packageT) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }

func (t *packageT) Cleanup(cleanup func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, cleanup)
}

func (t *packageT) TempDir() string {
	dir, err := os.MkdirTemp("", "fission-tenancy-test-")
	Must(t, err)
	t.Cleanup(func() { Must(t, os.RemoveAll(dir)) })
	return dir
}
