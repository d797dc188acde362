package tenant

import (
	"errors"
	"maps"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// results holds the error behind each condition whose work has ended, or nil where that succeeded.
type results struct {
	mu          sync.Mutex
	byCondition map[string]error
}

// file adds a result to a condition, which keeps the worst.
func (r *results) file(condition string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byCondition == nil {
		r.byCondition = make(map[string]error, len(status.Counted))
	}
	if !errors.Is(err, apply.ErrStale) {
		err = status.Worst(r.byCondition[condition], err)
	}
	r.byCondition[condition] = err
}

// fileComponents files a result that bears on all of Fission's components, and says whether it is a success.
func (r *results) fileComponents(err error) (succeeded bool) {
	for _, component := range plan.Components {
		if err != nil {
			r.file(component.Condition, err)
		}
	}
	return err == nil
}

// fileEverywhere is fileComponents for a result that also keeps the tenant's guardrails, if it has any, from being enforced.
func (r *results) fileEverywhere(p *apply.Pass, err error) (succeeded bool) {
	if err != nil && (p.HadGuardrails() || guardrails.Summary(p) != "") {
		r.file(v1alpha1.ConditionGuardrailsReady, err)
	}
	return r.fileComponents(err)
}

func (r *results) snapshot() map[string]error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.byCondition)
}

func (r *results) of(condition string) error { return r.snapshot()[condition] }

// all returns the results in the order of status.Counted, which has the guardrails' last.
func (r *results) all() []error {
	filed := r.snapshot()
	errs := make([]error, len(status.Counted))
	for i, condition := range status.Counted {
		errs[i] = filed[condition]
	}
	return errs
}

func (r *results) worst() error          { return status.Worst(r.all()...) }
func (r *results) worstComponent() error { return status.Worst(r.all()[:len(plan.Components)]...) }
