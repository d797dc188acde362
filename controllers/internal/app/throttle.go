package app

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
)

const (
	// throttlePatience is how long a sync waits out Retry-After before it fails and is queued for later.
	throttlePatience = 2500 * time.Millisecond
	maxErrorBody     = 64 << 10
)

// retryAfter reads the delay of a response that client-go would wait for and retry.
func retryAfter(response *http.Response) (time.Duration, bool) {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return 0, false
	}
	seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
	return time.Duration(seconds) * time.Second, err == nil
}

// throttled lets client-go sit out a short delay. It would try ten times, hiding the
// cause for as long, so a longer one moves from the header into the error, for the queue to obey.
func throttled(request *http.Request, response *http.Response, delay time.Duration) (*http.Response, error) {
	if age, inSync := pulse.Age(request.Context()); !inSync || age+delay <= throttlePatience {
		return response, nil
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	if err != nil {
		return nil, err
	}
	status := &metav1.Status{}
	if _, _, err := scheme.Codecs.UniversalDeserializer().Decode(body, nil, status); err != nil || status.Message == "" {
		status.Message = "the server answered " + response.Status + ": " + strings.TrimSpace(string(body))
	}
	status.TypeMeta, status.Status = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, metav1.StatusFailure
	status.Code, status.Details = int32(response.StatusCode), &metav1.StatusDetails{RetryAfterSeconds: int32(delay / time.Second)}
	if body, err = json.Marshal(status); err != nil {
		return nil, err
	}
	response.Header = http.Header{"Content-Type": {runtime.ContentTypeJSON}}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}
