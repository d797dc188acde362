package guardrails

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// stall is the error for problems that only an edit of the guardrails can end. It skips those that are nil.
func stall(problems ...*plan.Problem) error {
	var stalls []*status.Outcome
	for _, problem := range problems {
		if problem != nil {
			stalls = append(stalls, status.Of(status.Stall(problem.Reason, "%s", problem.Message)))
		}
	}
	return together(stalls)
}

// together tells of several stalls at once, in a steady order, under the reason of the first.
func together(stalls []*status.Outcome) error {
	if len(stalls) == 0 {
		return nil
	}
	slices.SortFunc(stalls, func(a, b *status.Outcome) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	var messages []string
	for _, each := range stalls {
		messages = append(messages, strings.TrimSuffix(each.Message, "."))
	}
	return status.Stall(stalls[0].Reason, "%s.", strings.Join(slices.Compact(messages), "; "))
}

// fail is the error for a problem that can end without such an edit, as when a missing profile is applied.
func fail(problem *plan.Problem) error {
	if problem == nil {
		return nil
	}
	return status.Fail(problem.Reason, "%s.", problem.Message)
}
