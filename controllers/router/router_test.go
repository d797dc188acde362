package router

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
)

type spec = fissionapi.HTTPTriggerSpec

var get = []string{http.MethodGet}

func trigger(namespace, name string, created int64, spec spec) *fissionapi.HTTPTrigger {
	trigger := &fissionapi.HTTPTrigger{ObjectMeta: fakesource.Meta(namespace, name), Spec: spec}
	trigger.CreationTimestamp = metav1.Unix(created, 0)
	return trigger
}

type fixture struct {
	*Router
	cluster *fakesource.Cluster
	built   fakesource.Journal
	logs    *observer.ObservedLogs
}

// newFixture returns a Router whose routes answer with their trigger's name and the variable id.
func newFixture(t testing.TB) *fixture {
	core, logs := observer.New(zap.WarnLevel)
	f := &fixture{cluster: fakesource.New(t), logs: logs}
	var err error
	f.Router, err = New(Config{Triggers: f.cluster.Source, Logger: zap.New(core), Handler: func(trigger *fissionapi.HTTPTrigger) http.Handler {
		f.built.Notef("%s", trigger.Name)
		switch trigger.Spec.FunctionRef.Name {
		case "panic":
			panic("bad function")
		case "none":
			return nil
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, trigger.Name+r.PathValue("id")) })
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Stop)
	return f
}

func (r *Router) put(trigger *fissionapi.HTTPTrigger) {
	r.update(informer.Event[*fissionapi.HTTPTrigger]{Type: informer.Added, Object: trigger})
}

// answer returns the body of a success, and the code of anything else.
func (r *Router) answer(request string) string {
	method, target, _ := strings.Cut(request, " ")
	response := httptest.NewRecorder()
	r.ServeHTTP(response, httptest.NewRequest(method, target, nil))
	if response.Code != http.StatusOK {
		return strconv.Itoa(response.Code)
	}
	return response.Body.String()
}

func (r *Router) expect(t *testing.T, request, want string) {
	t.Helper()
	if got := r.answer(request); got != want {
		t.Errorf("%s: got %s, want %s", request, got, want)
	}
}

func TestPrecedence(t *testing.T) {
	f := newFixture(t)
	for _, trigger := range []*fissionapi.HTTPTrigger{
		trigger("a", "api", 1, spec{Prefix: "/api", RelativeURL: "/ignored", Methods: get}),
		trigger("b", "v1", 2, spec{Prefix: "/api/v1/", Methods: get}),
		trigger("b", "exact", 3, spec{RelativeURL: "/api/v1/users", Methods: get}),
		trigger("a", "younger", 4, spec{RelativeURL: "/api/v1/users", Methods: get, Method: "post"}),
		trigger("b", "hosted", 5, spec{Host: "b.test", Prefix: "/", Methods: get}),
		trigger("b", "tie-b", 6, spec{RelativeURL: "/tie", Methods: get}),
		trigger("a", "tie-z", 6, spec{RelativeURL: "/tie", Methods: get}),
		trigger("a", "user", 7, spec{RelativeURL: "/users/{id}", Methods: get}),
		trigger("a", "me", 8, spec{RelativeURL: "/users/me", Methods: get}),
		trigger("a", "year", 9, spec{Prefix: "/v.1/{id:[0-9]{4}}", Methods: get}),
		trigger("a", "cors", 10, spec{RelativeURL: "/cors", Methods: get, CORS: &fissionapi.CORS{}}),
		trigger("a", "no-method", 11, spec{RelativeURL: "/no-method"}),
		trigger("a", "no-path", 12, spec{Methods: get}),
	} {
		f.put(trigger)
	}
	for request, want := range map[string]string{
		"GET /api":                        "api",
		"GET /api/v1":                     "api",
		"GET /apiary":                     "404",
		"GET /ignored":                    "404",
		"GET /api/v1/other":               "v1",
		"GET /api/v1/users?page=2":        "exact",
		"POST /api/v1/users":              "younger",
		"PUT /api/v1/users":               "405",
		"GET http://b.test/api/v1/users":  "hosted",
		"POST http://b.test/api/v1/users": "younger",
		"POST http://b.test/other":        "405",
		"GET http://b.test:8888/other":    "404",
		"GET /tie":                        "tie-z",
		"GET /tie%00":                     "404",
		"GET /users/7":                    "user7",
		"GET /users/me":                   "userme",
		"GET /users/7/posts":              "404",
		"GET /v.1/2026/posts":             "year2026",
		"GET /v.1/20261":                  "404",
		"GET /vx1/2026":                   "404",
		"OPTIONS /cors":                   "cors",
		"OPTIONS /tie":                    "405",
		"GET /no-method":                  "405",
		"GET /":                           "404",
	} {
		f.expect(t, request, want)
	}
}

func TestABadPathIsLoggedAndServesNothing(t *testing.T) {
	for path, cause := range map[string]string{
		"/{id":          "never closed",
		"/{}":           "variable name",
		"/{user-id}":    "variable name",
		"/{id:[}":       "missing closing ]",
		"/x{id:a)|(.*}": "unexpected )",
	} {
		f := newFixture(t)
		f.put(trigger("a", "bad", 1, spec{RelativeURL: path, Methods: get}))
		f.expect(t, "GET /xa", "404")
		if logs := f.logs.All(); len(logs) != 1 || !strings.Contains(fmt.Sprint(logs[0].ContextMap()["error"]), cause) {
			t.Errorf("%s: the log is %v, want %q", path, logs, cause)
		}
	}
}

func TestRoutesFollowTheTriggers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		hello := trigger("a", "hello", 1, spec{RelativeURL: "/hello", Methods: get})
		f.cluster.In("a").Add(hello)
		f.cluster.In("b").Add(trigger("b", "shadowed", 2, hello.Spec))
		fakesource.Must(t, f.Add, "a", "b")
		f.built.Expect(t, "hello", "shadowed")

		for _, step := range []struct {
			edit  func(*fissionapi.HTTPTrigger)
			built []string
			want  string
		}{
			{func(h *fissionapi.HTTPTrigger) { h.Labels = map[string]string{"a": "b"} }, nil, "hello"},
			{func(h *fissionapi.HTTPTrigger) { h.Generation++ }, []string{"hello"}, "hello"},
			{func(h *fissionapi.HTTPTrigger) { h.Spec.FunctionRef.Name = "panic" }, []string{"hello"}, "shadowed"},
			{func(h *fissionapi.HTTPTrigger) { h.Spec.FunctionRef.Name = "none" }, []string{"hello"}, "shadowed"},
			{func(h *fissionapi.HTTPTrigger) { h.Spec.FunctionRef.Name = "good" }, []string{"hello"}, "hello"},
			{func(h *fissionapi.HTTPTrigger) {
				h.Annotations = map[string]string{v1alpha1.AnnotationParkedFunctionRef: "{}"}
			}, nil, "shadowed"},
			{func(h *fissionapi.HTTPTrigger) { h.Annotations = nil }, []string{"hello"}, "hello"},
		} {
			hello = hello.DeepCopyObject().(*fissionapi.HTTPTrigger)
			step.edit(hello)
			f.cluster.In("a").Modify(hello)
			f.built.Expect(t, step.built...)
			f.expect(t, "GET /hello", step.want)
		}

		fakesource.Must(t, f.Remove, "a")
		f.expect(t, "GET /hello", "shadowed")
		f.cluster.In("b").Delete(trigger("b", "shadowed", 2, hello.Spec))
		f.built.Expect(t)
		f.expect(t, "GET /hello", "404")
	})
}

func TestOneTenantsChurnFailsNoRequestOfAnother(t *testing.T) {
	f := newFixture(t)
	f.cluster.In("steady").Add(trigger("steady", "steady", 1, spec{Prefix: "/shared/1", Methods: get}))
	for i := range 20 {
		f.cluster.In("churn").Add(trigger("churn", strconv.Itoa(i), 2, spec{Prefix: "/shared/" + strconv.Itoa(i), Methods: get}))
	}
	fakesource.Must(t, f.Add, "steady")

	var client sync.WaitGroup
	done := make(chan struct{})
	defer client.Wait()
	defer close(done)
	client.Go(func() {
		for !t.Failed() {
			select {
			case <-done:
				return
			default:
				f.expect(t, "GET /shared/1/page", "steady")
			}
		}
	})
	for range 50 {
		fakesource.Must(t, f.Add, "churn")
		f.expect(t, "GET /shared/10", "10")
		fakesource.Must(t, f.Remove, "churn")
		f.expect(t, "GET /shared/10", "404")
	}
}

func TestLookupsDoNotWaitForAWriter(t *testing.T) {
	f := newFixture(t)
	f.put(trigger("a", "hello", 1, spec{RelativeURL: "/hello", Methods: get}))
	f.table.writing.Lock()
	defer f.table.writing.Unlock()
	f.expect(t, "GET /hello", "hello")
}

func TestNewNeedsItsConfig(t *testing.T) {
	if _, err := New(Config{}); err == nil || !strings.Contains(err.Error(), "Triggers") {
		t.Errorf("New: %v", err)
	}
}
