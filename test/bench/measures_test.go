//go:build linux

package bench

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// measure is one row of the table.
type measure struct {
	name   string
	format func(float64) string
}

var (
	allReady          = &measure{"All Ready", seconds}
	oneMore           = &measure{"One more tenant, median", seconds}
	writesPerTenant   = &measure{"Writes per tenant", decimal}
	readsPerTenant    = &measure{"Reads per tenant", decimal}
	watchesOpened     = &measure{"Watches", whole}
	controllerCPU     = &measure{"Controller CPU", seconds}
	apiServerCPU      = &measure{"API server CPU", seconds}
	peakMemory        = &measure{"Peak memory", mebibytes}
	bindingRestored   = &measure{"Deleted RoleBinding restored, median", seconds}
	restartWrites     = &measure{"Writes on restart", whole}
	firstAfterRestart = &measure{"First new tenant after a restart", seconds}
	restartMemory     = &measure{"Peak memory of a restart", mebibytes}
	rotation          = &measure{"Master key rotated", seconds}
	behindRotation    = &measure{"New tenant during the rotation, longest", seconds}
	profileEdit       = &measure{"Profile edit applied", seconds}
	behindProfileEdit = &measure{"New tenant during the profile edit, longest", seconds}
	offboarding       = &measure{"Offboarding, up to 1,000 tenants", seconds}
	behindOffboarding = &measure{"New tenant during the offboarding, longest", seconds}
	finalMemory       = &measure{"Peak memory through those three", mebibytes}

	teamCount         = &measure{"Teams", whole}
	previewCount      = &measure{"Live previews", whole}
	tenantEdit        = &measure{"Tenant's edit applied, median", seconds}
	claimReady        = &measure{"Claim Ready, median", seconds}
	teamEdit          = &measure{"Team's edit applied", seconds}
	writesOutsideTeam = &measure{"Writes outside that team", whole}
	leaderMemory      = &measure{"Peak memory of the leader", mebibytes}
	standbyMemory     = &measure{"Peak memory of the standby", mebibytes}
	firstAfterSignal  = &measure{"First new tenant after the leader's SIGTERM", seconds}
	firstAfterLease   = &measure{"The same, from the Lease changing hands", seconds}

	// everythingRows make the table of the contender everything, and rows that of the others.
	everythingRows = []*measure{
		teamCount, previewCount, allReady, controllerCPU, tenantEdit, claimReady, bindingRestored, teamEdit, writesOutsideTeam,
		leaderMemory, standbyMemory, firstAfterSignal, firstAfterLease,
	}
	rows = []*measure{
		allReady, oneMore, writesPerTenant, readsPerTenant, watchesOpened, controllerCPU, apiServerCPU, peakMemory, bindingRestored,
		restartWrites, firstAfterRestart, restartMemory,
		rotation, behindRotation, profileEdit, behindProfileEdit, offboarding, behindOffboarding, finalMemory,
	}
)

// result is what one trial measured.
type result struct {
	contender string
	tenants   int
	figures   map[*measure]float64
	// curve has the time at which each waiting tenant was Ready, in order.
	curve []time.Duration
	// repeats are the results of later rounds.
	repeats []*result
}

func (r *result) String() string { return fmt.Sprintf("%s-%d", r.contender, r.tenants) }

var titles = map[string]string{
	alone: "Ours, no Fission", floor: "Floor", confined: "Floor, confined", ours: "Ours", theirs: "Fission", everything: "Everything on",
}

// figure is NaN for what was not measured.
func (r *result) figure(m *measure) float64 {
	if value, measured := r.figures[m]; measured {
		return value
	}
	return math.NaN()
}

func (r *result) allRounds() []*result { return append([]*result{r}, r.repeats...) }

// rounds has a figure of each round that measured it.
func (r *result) rounds(m *measure) (values []float64) {
	for _, round := range r.allRounds() {
		if value := round.figure(m); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return values
}

// median is that of some values, of which there must be at least one.
func median[T ~int64 | ~float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

const mebibyte = 1 << 20

func seconds(value float64) string {
	switch {
	case math.IsInf(value, 1):
		return fmt.Sprintf("not in %.0f s", repairTimeout.Seconds())
	case value < 1:
		return fmt.Sprintf("%.0f ms", 1000*value)
	}
	return fmt.Sprintf("%.1f s", value)
}

func mebibytes(value float64) string { return fmt.Sprintf("%.0f MiB", value/mebibyte) }
func decimal(value float64) string   { return fmt.Sprintf("%.2f", value) }

func whole(value float64) string {
	if value < 1000 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%s,%03.0f", whole(math.Floor(value/1000)), math.Mod(value, 1000))
}
