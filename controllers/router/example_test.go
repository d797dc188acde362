package router_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	framework "k8s.io/client-go/tools/cache/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/router"
)

func Example() {
	// In a real process, the triggers come from fissionapi.NewSources.
	triggers := framework.NewFakeControllerSource()
	defer triggers.Shutdown()
	triggers.Add(&fissionapi.HTTPTrigger{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "users"},
		Spec:       fissionapi.HTTPTriggerSpec{RelativeURL: "/users/{id}", Methods: []string{http.MethodGet}},
	})
	routes, err := router.New(router.Config{
		Triggers: func(string) cache.ListerWatcher { return triggers },
		Handler: func(trigger *fissionapi.HTTPTrigger) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintln(w, trigger.Namespace, "serves user", r.PathValue("id"))
			})
		},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer routes.Stop()

	// In a real process, a follower.Follower makes these calls.
	for _, call := range []func(context.Context, component.Tenant) error{routes.Add, routes.Remove} {
		if err := call(context.Background(), component.Tenant{Namespace: "team-a"}); err != nil {
			log.Print(err)
		}
		response := httptest.NewRecorder()
		routes.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/users/7", nil))
		fmt.Print(response.Body)
	}
	// Output:
	// team-a serves user 7
	// 404 page not found
}
