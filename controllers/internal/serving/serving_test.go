package serving

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/fakecluster"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func scopeIn(t *testing.T, installation *fission.Installation) *apply.Scope {
	fake := fakecluster.New(cluster.Settings{})
	fake.Run(t)
	scope := fake.Scope(t, &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
	scope.Fission = installation
	return scope
}

func reasonOf(err error) string {
	if err == nil {
		return ""
	}
	return status.Of(err).Reason
}

func TestWhenFissionIsToldOfATenant(t *testing.T) {
	for name, c := range map[string]struct {
		pruner, accessReady, servedBefore, justInstalled bool
		want                                             string
	}{
		"all is ready":                    {accessReady: true},
		"its access is incomplete":        {want: v1alpha1.ReasonWaitingForComponents},
		"its archives would be pruned":    {accessReady: true, pruner: true, want: v1alpha1.ReasonArchivePrunerEnabled},
		"it was served beside the pruner": {accessReady: true, pruner: true, servedBefore: true},
		"storagesvc may be yet to come":   {accessReady: true, justInstalled: true, want: v1alpha1.ReasonFissionNotFound},
	} {
		scope := scopeIn(t, &fission.Installation{Mode: v1alpha1.FissionModeCluster, Pruner: c.pruner})
		if scope.Before.Served = c.servedBefore; c.justInstalled {
			scope.Fission.Newest = time.Now().Add(time.Hour)
		}
		if got := reasonOf(Admit(scope, c.accessReady)); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// Scenarios 73 and 74.
func TestAComponentNeedsMoreThanItsOwnPods(t *testing.T) {
	for down, want := range map[string][]string{
		"executor": {"executor"}, "router": {"router"}, fission.Webhook: {"executor", "buildermgr"}, fission.Storage: {"executor", "buildermgr"}, "timer": nil,
	} {
		scope := scopeIn(t, &fission.Installation{Mode: v1alpha1.FissionModeCluster, Workloads: []fission.Workload{{Kind: "Deployment", Name: down}}})
		var waiting []string
		for _, component := range plan.Components {
			if reasonOf(Available(scope, component)) == v1alpha1.ReasonFissionUnavailable {
				waiting = append(waiting, component.Name)
			}
		}
		expect.Equal(t, want, waiting)
	}
}

// Scenario 75.
func TestOnlyWhetherATriggerIsParkedIsCached(t *testing.T) {
	routes := &triggerKind{field: fieldFunctionRef, note: v1alpha1.AnnotationParkedFunctionRef, off: setting{ref: standing.Nowhere}}
	for name, parked := range map[string]bool{standing.Nowhere.Name: true, "hello": false} {
		trigger := expect.YAML[*fission.Trigger](t, strings.ReplaceAll(`
metadata: {finalizers: [LARGE], labels: {a: LARGE}, annotations: {a: LARGE, `+routes.note+`: LARGE}}
spec: {relativeurl: LARGE, functionref: {type: name, name: `+name+`, functionweights: {LARGE: 1}}}
status: {conditions: [{message: LARGE}]}`, "LARGE", "large"))
		routes.trim(trigger)
		kept, _ := json.Marshal(trigger)
		if bytes.Contains(kept, []byte("large")) || routes.parked(trigger) != parked || !routes.noted(trigger) {
			t.Errorf("this is kept: %s", kept)
		}
	}
}
