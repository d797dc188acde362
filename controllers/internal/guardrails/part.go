package guardrails

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// part is the guardrails' work in one pass. Its steps run side by side, so that
// one that fails or hangs delays no other, least of all taking a member out.
type part struct {
	*Guardrails
	pass    *pass.Pass
	summary string

	mu       sync.Mutex
	problems []plan.Problem
}

func (*part) Name() string      { return "guardrails" }
func (*part) Condition() string { return v1alpha1.ConditionGuardrailsReady }
func (w *part) Summary() string { return w.summary }

func (w *part) Resync(ctx context.Context, tenant component.Tenant) error { return w.Add(ctx, tenant) }

func (w *part) Add(ctx context.Context, _ component.Tenant) error {
	spec := w.pass.Record.Spec
	choice := plan.Choose(w.pass.Record, w.pass.Namespace)
	profile, err := w.profiles.resolve(ctx, w.pass, choice)
	if err != nil {
		return outcome.Worst(w.hold(ctx), err)
	}
	want := plan.Merge(spec.Guardrails, profile)
	limits := w.limitsOf(want)
	w.note(plan.LevelRefuses(want))
	err = pass.All(
		func() error { return w.setMembers(ctx, spec.Members, profile.Members) },
		func() error { return w.setLimits(ctx, limits) },
		func() error { return w.editNamespace(ctx, always(want)) },
		func() error { return w.editAccounts(ctx, want) },
	)
	err = outcome.Worst(err, w.checkPods(ctx, limits))
	if w.summary = summarise(spec, choice, profile); plan.Closed(limits.quota) {
		w.summary += " A quota of zero admits no function pod."
	}
	// A failed request comes first: a stall would end its retries.
	return outcome.Worst(err, w.stall())
}

// Remove leaves the accounts to the provisioners, which delete them.
func (w *part) Remove(ctx context.Context, _ component.Tenant) error {
	return pass.All(
		func() error { return w.setMembers(ctx, nil, nil) },
		func() error { return w.setLimits(ctx, limits{}) },
		func() error { return w.restoreNamespace(ctx) },
	)
}

// restoreNamespace gives up on entries that cannot be undone, which must not keep a tenant from leaving.
func (w *part) restoreNamespace(ctx context.Context) error {
	err := w.editNamespace(ctx, always(v1alpha1.Guardrails{}))
	if !outcome.Is(err, v1alpha1.ReasonConflict) {
		return err
	}
	if !w.pass.TornDown() {
		w.pass.Warn(v1alpha1.ReasonConflict, "The namespace keeps the labels and annotations that the guardrails set: "+err.Error())
	}
	return nil
}

// note keeps a problem, if it is not nil, for stall.
func (w *part) note(problem *plan.Problem) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if problem != nil {
		w.problems = append(w.problems, *problem)
	}
}

// stall tells all the problems at once, in a steady order, under the reason of the first.
func (w *part) stall() error {
	if len(w.problems) == 0 {
		return nil
	}
	slices.SortFunc(w.problems, func(a, b plan.Problem) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	var messages []string
	for _, problem := range w.problems {
		messages = append(messages, problem.Message)
	}
	return outcome.Stall(w.problems[0].Reason, "%s.", strings.Join(slices.Compact(messages), "; "))
}

// fail is for a problem that ends without an edit of the record, such as a profile that is applied later.
func fail(problem *plan.Problem) error {
	if problem == nil {
		return nil
	}
	return outcome.Fail(problem.Reason, "%s.", problem.Message)
}
