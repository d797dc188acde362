package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/router"
)

// callers is how many calls are under way at once. The router sends a call to a second pod only while the first is busy.
const callers = 8

// answerOn gets a path from the router under a Host header, which may be empty, and returns an error unless the reply is the text.
func answerOn(host, path, want string) error {
	req, err := http.NewRequest(http.MethodGet, router.URL+path, nil)
	if err != nil {
		return err
	}
	req.Host = host
	response, err := httpClient.Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && strings.TrimSpace(string(reply)) != want {
		return fmt.Errorf("%s%s answers %d %.200q, want %q", host, path, response.StatusCode, reply, want)
	}
	return err
}

func awaitAnswerOn(t *testing.T, host, path, want string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%q from %s%s", want, host, path), func() error { return answerOn(host, path, want) })
}

// keepCalling calls until ctx ends or a number of calls is made, and returns how many were, and an error if any got another answer.
func keepCalling(ctx context.Context, most int64, host, path, want string) (made int64, err error) {
	var begun, answered, wrong atomic.Int64
	var first atomic.Pointer[error]
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			for ctx.Err() == nil && begun.Add(1) <= most {
				if err := answerOn(host, path, want); err != nil {
					wrong.Add(1)
					first.CompareAndSwap(nil, &err)
				}
				answered.Add(1)
			}
		})
	}
	running.Wait()
	if wrong.Load() > 0 {
		err = errors.Join(fmt.Errorf("%d of %d calls got another answer", wrong.Load(), answered.Load()), *first.Load())
	}
	return answered.Load(), err
}

// expectAllCalls fails unless each of 48 calls gets an answer.
func expectAllCalls(t *testing.T, host, path, want string) {
	t.Helper()
	if _, err := keepCalling(t.Context(), 48, host, path, want); err != nil {
		t.Error(err)
	}
}
