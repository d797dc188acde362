package guardrails

import (
	"context"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/boundary"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// breaches watches one of Fission's kinds, and keeps only what admission would refuse of its objects.
type breaches = watch.Filter[*fission.Object, *fission.ObjectList, []boundary.Breach]

func (g *Guardrails) watchBreaches(c *cluster.Cluster) {
	for _, kind := range boundary.Kinds {
		g.breaches = append(g.breaches, watch.NewFilter(c.Watches, watch.FilterSource[*fission.Object, *fission.ObjectList, []boundary.Breach]{
			Resource: kind.Resource, Definition: c.Definition(kind.Resource + "." + fission.GroupVersion.Group), Example: &fission.Object{},
			Client: func(namespace string) watch.Lister[*fission.ObjectList] {
				return c.Watching.Fission.Objects(kind.Resource, namespace)
			},
			Keep: func(object *fission.Object) ([]boundary.Breach, bool) {
				found := boundary.Breaches(kind.Name, object)
				return found, len(found) > 0
			},
			OnChange: c.Wake.Bulk,
		}))
	}
}

// reportBreaches tells of the objects and members that were there before the rule that they break. It changes and fails nothing.
func (g *Guardrails) reportBreaches(ctx context.Context, scope *apply.Scope) error {
	warning := plan.Warning{Condition: v1alpha1.ConditionIsolationAtRisk}
	var unread error
	for _, role := range plan.Roles {
		bar, err := barOn(ctx, scope, role)
		if unread = status.Worst(unread, err); bar == nil {
			continue
		}
		have, found, err := scope.Kinds.MemberBindings.Cache.Get(ctx, scope.Name, plan.RoleName(role))
		if unread = status.Worst(unread, err); found && marks.OwnerOf(have) == marks.Ours && len(have.Subjects) > 0 {
			warning.Reason, warning.Message = bar.Reason, "The tenant's members keep the access that they had. "+bar.Message+"."
		}
	}

	wanted := scope.Guardrails.Wanted
	grant := grantOf(scope, routes.Answer{Anywhere: routes.Anywhere(wanted.Routes)}, "")
	var found []boundary.Breach
	for _, kind := range g.breaches {
		ofKind, err := kind.In(ctx, scope.Name)
		found, unread = append(found, slices.Concat(ofKind...)...), status.Worst(unread, err)
	}
	if named := boundary.Describe(found, grant); len(named) > 0 {
		warning.Reason = v1alpha1.ReasonUnsafeObjects
		warning.Message = strings.TrimSpace("These objects can reach beyond the tenant, and would be refused today. They stay in force until you mend or delete them: " +
			plan.Some(named) + ". " + warning.Message)
	}
	scope.RaiseOrKeep(warning, unread)
	return nil
}
