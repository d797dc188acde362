package follower

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

// guarded is a component whose Add is forbidden until it is allowed.
type guarded struct {
	component.Component
	name    string
	allowed atomic.Bool
}

func (g *guarded) Name() string { return g.name }

func (g *guarded) Add(context.Context, component.Tenant) error {
	if g.allowed.Load() {
		return nil
	}
	return apierrors.NewForbidden(corev1.Resource("pods"), "", errors.New("no RoleBinding"))
}

func TestRepairedAccessEndsTheBackoff(t *testing.T) {
	for _, after := range []string{v1alpha1.ReasonWaitingForReport, v1alpha1.ReasonReportedFailure} {
		synctest.Test(t, func(t *testing.T) {
			f, err := New(withClients(Config{ResyncInterval: time.Hour}))
			if err != nil {
				t.Fatal(err)
			}
			router := &guarded{name: "router"}
			subscribers := f.subscribe([]component.Component{router, &guarded{name: "executor"}})
			for _, subscriber := range subscribers {
				go subscriber.Run(t.Context())
			}
			routerIs := func(reason string) {
				now := factsOf("")
				now.tenant.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionRouterReady, Status: metav1.ConditionFalse, Reason: reason}}
				f.mu.Lock()
				defer f.mu.Unlock()
				f.observe("team", now.namespace, now.tenant)
			}
			routerIs(v1alpha1.ReasonConflict)
			time.Sleep(10 * time.Minute)
			synctest.Wait()
			if settled, err := subscribers[1].Result("team"); !settled || err == nil {
				t.Errorf("the router's conflict hides the executor's failure: %t, %v", settled, err)
			}
			router.allowed.Store(true)
			routerIs(after)
			synctest.Wait()
			if settled, err := subscribers[0].Result("team"); !settled || err != nil {
				t.Errorf("%s: the router has not tried again: %t, %v", after, settled, err)
			}
		})
	}
}
