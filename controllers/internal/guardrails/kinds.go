package guardrails

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// servedKinds remembers which resources the cluster serves, for the quotas that count an unusual one.
type servedKinds struct {
	client discovery.DiscoveryInterfaceWithContext

	mu     sync.Mutex
	known  plan.Kinds
	readAt time.Time
	// missed has the keys that a read found no resource for, so that they do not cause one read after another.
	missed sets.Set[string]
}

// covering returns resources that were read late enough to judge the keys of a quota. It is nil where the keys need none.
func (s *servedKinds) covering(ctx context.Context, quota v1alpha1.ResourceList) (plan.Kinds, error) {
	if !plan.NeedsKinds(v1alpha1.Guardrails{Quota: quota}) {
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.readAt) > timing.Rediscovery {
		s.missed = sets.New[string]()
	}
	if s.missed.HasAll(s.known.Lack(quota)...) {
		return s.known, nil
	}
	// An aggregated API that is down leaves out only its own resources.
	_, lists, err := s.client.ServerGroupsAndResourcesWithContext(ctx)
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		if s.known != nil {
			return s.known, nil // The earlier answer serves until a later sync gets a new one.
		}
		return nil, fmt.Errorf("cannot read which resources the cluster serves: %w", err)
	}
	s.known, s.readAt = plan.KindsOf(lists), time.Now()
	s.missed.Insert(s.known.Lack(quota)...)
	return s.known, nil
}
