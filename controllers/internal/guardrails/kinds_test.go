package guardrails

import (
	"context"
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

type countingDiscovery struct {
	discovery.DiscoveryInterfaceWithContext
	reads int
	err   error
}

func (d *countingDiscovery) ServerGroupsAndResourcesWithContext(context.Context) ([]*metav1.APIGroup, []*metav1.APIResourceList, error) {
	d.reads++
	return nil, nil, d.err
}

func TestDiscoveryIsReadSeldomAndItsFailureUndoesNothing(t *testing.T) {
	away := errors.New("away")
	client := &countingDiscovery{err: away}
	kinds := &servedKinds{client: client}
	expect := func(key string, reads int, known bool, want error) {
		t.Helper()
		got, err := kinds.covering(t.Context(), v1alpha1.ResourceList{key: "1"})
		if client.reads != reads || (got != nil) != known || !errors.Is(err, want) {
			t.Fatalf("%s gives %v, %v after %d reads", key, got, err, client.reads)
		}
	}
	expect("count/functions.fission.io", 0, false, nil)
	expect("count/widgets.example.com", 1, false, away)

	client.err = nil
	expect("count/widgets.example.com", 2, true, nil)
	expect("count/widgets.example.com", 2, true, nil)

	client.err, kinds.readAt = away, time.Time{}
	expect("count/widgets.example.com", 3, true, nil)
}
