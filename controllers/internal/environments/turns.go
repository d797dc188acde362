package environments

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
)

// turns spreads the edits of copies over time, so that Fission never replaces the pods of all tenants at once.
type turns struct {
	pace *rate.Limiter
	mu   sync.Mutex
	// due holds when each copy that waits may be edited.
	due map[cache.ObjectName]time.Time
}

func newTurns() *turns {
	return &turns{pace: rate.NewLimiter(rate.Every(timing.EnvironmentTurn), timing.EnvironmentBurst), due: map[cache.ObjectName]time.Time{}}
}

// until says how long a copy has to wait. It keeps its turn until that has come. One that is urgent needs none.
func (t *turns) until(namespace, name string, urgent bool) time.Duration {
	key := cache.NewObjectName(namespace, name)
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, waits := t.due[key]; !waits && !urgent {
		t.due[key] = time.Now().Add(t.pace.Reserve().Delay())
	}
	if wait := time.Until(t.due[key]); wait > 0 && !urgent {
		return wait
	}
	delete(t.due, key)
	return 0
}

func (t *turns) forget(namespace, name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.due, cache.NewObjectName(namespace, name))
}
