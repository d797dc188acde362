package faultproxy

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Fault handles a request in the API server's place. It may pass the request to
// server. lifted is closed when the fault is lifted.
type Fault func(w http.ResponseWriter, r *http.Request, server http.Handler, lifted <-chan struct{})

// Status answers with an API error, and keeps the request from the server.
func Status(code int, message string) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler, _ <-chan struct{}) {
		writeStatus(w, r, code, message, 0)
	}
}

// Invalid answers as a schema does that refuses the spec of the object.
func Invalid(kind, name, cause string) Fault {
	refusal := apierrors.NewInvalid(schema.GroupKind{Kind: kind}, name, field.ErrorList{field.Invalid(field.NewPath("spec"), "/", cause)})
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler, _ <-chan struct{}) {
		answer(w, refusal.Status())
	}
}

// Throttle answers 429 with a Retry-After header. client-go obeys it, and tries
// ten more times before its caller sees an error.
func Throttle(retryAfterSeconds int) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler, _ <-chan struct{}) {
		w.Header().Set("Retry-After", strconv.Itoa(retryAfterSeconds))
		writeStatus(w, r, http.StatusTooManyRequests, "Too many requests, please try again later.", retryAfterSeconds)
	}
}

// Delay holds the request back for a time, and then passes it on.
func Delay(delay time.Duration) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler, _ <-chan struct{}) {
		select {
		case <-time.After(delay):
			server.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

// Hang holds the request until the client gives up. If the fault is lifted first, it passes the request on.
func Hang() Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler, lifted <-chan struct{}) {
		select {
		case <-lifted:
			server.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

// LoseReply lets the server carry the request out, and then breaks it off unanswered.
func LoseReply() Fault {
	return func(_ http.ResponseWriter, r *http.Request, server http.Handler, _ <-chan struct{}) {
		if verbOf(r, true) != "watch" { // Its reply would never end.
			server.ServeHTTP(httptest.NewRecorder(), r)
		}
		panic(http.ErrAbortHandler)
	}
}

func writeStatus(w http.ResponseWriter, r *http.Request, code int, message string, retryAfterSeconds int) {
	status := apierrors.NewGenericServerResponse(code, r.Method, schema.GroupResource{}, "", "", retryAfterSeconds, false).Status()
	status.Message = message
	answer(w, status)
}

func answer(w http.ResponseWriter, status metav1.Status) {
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // It fails only if the client has gone.
}
