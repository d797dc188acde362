package soak

import (
	"encoding/json"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// functionsPolicy is the guardrail that every tenant has, and that no user of the soak touches.
const functionsPolicy = "networkpolicies/fission-tenancy-functions"

// seeTrigger notes whether a tenant's route is live. A trigger that is not parked counts even once Fission has left, since the router keeps it.
func (t *testimony) seeTrigger(stored []byte) (note string) {
	var object fission.Trigger
	if t.routeLive = json.Unmarshal(stored, &object) == nil && !standing.Parked(&object); t.routeLive {
		return "live"
	}
	return "parked or deleted"
}

// judgeLoss is for an object that was deleted. An offboarding must not lift a guardrail while the tenant's route is live.
// A quota also goes by an edit of the tenant, so that counts only while the namespace is marked as offboarded and the tenant leaves with a quota in its spec.
func (w *witness) judgeLoss(name, id string) {
	tenant := w.of(name)
	lifted := id == functionsPolicy || (id == quota && tenant.offboarded && tenant.leavesWithQuota && tenant.announced[id] == 0)
	if !lifted || w.deleted[tenant.namespace] {
		return
	}
	w.judged.add("guardrails lifted")
	if tenant.routeLive {
		w.find(name, "lost %s while its route was live", id)
	}
}
