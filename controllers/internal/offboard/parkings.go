package offboard

import (
	"maps"
	"sync"
	"time"
)

const (
	// freeParkings are made at once. Later ones wait, since somebody is undoing them.
	freeParkings  = 2
	firstBackoff  = time.Second
	maxBackoff    = 5 * time.Minute
	forgetParking = 2 * maxBackoff
)

// parkings remembers when each trigger was parked. A restart forgets that, and merely parks sooner.
type parkings struct {
	mu       sync.Mutex
	byTenant map[string]map[string]parking
}

type parking struct {
	count int
	at    time.Time
}

func (h *parkings) note(tenant, trigger string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byTenant == nil {
		h.byTenant = map[string]map[string]parking{}
	}
	if h.byTenant[tenant] == nil {
		h.byTenant[tenant] = map[string]parking{}
	}
	triggers := h.byTenant[tenant]
	maps.DeleteFunc(triggers, func(_ string, last parking) bool { return time.Since(last.at) > forgetParking })
	triggers[trigger] = parking{count: triggers[trigger].count + 1, at: time.Now()}
}

// wait is how long the trigger must be left alone.
func (h *parkings) wait(tenant, trigger string) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := h.byTenant[tenant][trigger]
	if last.count < freeParkings {
		return 0
	}
	return min(firstBackoff<<min(last.count-freeParkings, 16), maxBackoff) - time.Since(last.at)
}

// latest is when a trigger of the tenant was last parked for the first time.
func (h *parkings) latest(tenant string) (at time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, each := range h.byTenant[tenant] {
		if each.count == 1 && each.at.After(at) {
			at = each.at
		}
	}
	return at
}

func (h *parkings) forget(tenant string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.byTenant, tenant)
}
