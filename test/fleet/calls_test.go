package fleet

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/router"
)

// call fails unless the function at a path gives its own answer.
func call(path string) error {
	status, reply, err := router.Send(http.MethodGet, path, "", time.Minute)
	if err == nil && reply != path {
		return fmt.Errorf("%s answers %d %.200q", path, status, reply)
	}
	return err
}

// routed says whether the router knows a path. It refuses the wrong method without starting a pod.
func routed(path string) bool {
	status, _, _ := router.Send(http.MethodDelete, path, "", time.Minute)
	return status == http.StatusMethodNotAllowed
}

// whileCalling calls each path twice a second for as long as do runs, and tells how many calls failed.
func (c *cluster) whileCalling(paths []string, do func()) string {
	ctx, stop := context.WithCancel(c.Context())
	var made, failed atomic.Int64
	var callers sync.WaitGroup
	for _, path := range paths {
		callers.Go(func() {
			for pace := time.Tick(500 * time.Millisecond); ctx.Err() == nil; <-pace {
				made.Add(1)
				if err := call(path); err != nil && failed.Add(1) <= 5 {
					c.Log(err)
				}
			}
		})
	}
	func() {
		defer callers.Wait()
		defer stop()
		do()
	}()
	return fmt.Sprintf("%d of %d", failed.Load(), made.Load())
}

// sample times something a number of times. prepare is not timed, and returns what is.
func sample(count int, prepare func(i int) (timed func())) (took []time.Duration) {
	for i := range count {
		timed := prepare(i)
		start := time.Now()
		timed()
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	return took
}

// percentile formats a percentile of sorted times, by the nearest rank.
func percentile(took []time.Duration, percent int) string {
	switch value := took[(len(took)*percent+99)/100-1]; {
	case value >= time.Second:
		return fmt.Sprintf("%.2f s", value.Seconds())
	case value >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", value.Milliseconds())
	default:
		return fmt.Sprintf("%.1f ms", 1000*value.Seconds())
	}
}
