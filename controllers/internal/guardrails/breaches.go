package guardrails

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/boundary"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// breaches watches one of Fission's kinds, and keeps only what admission would refuse of its objects.
type breaches = watch.Filter[*fission.Object, []boundary.Breach]

func (g *Guardrails) watchBreaches(c *cluster.Cluster) {
	for _, kind := range boundary.Kinds {
		g.breaches = append(g.breaches, watch.NewFilter(c.Watches, watch.FilterSource[*fission.Object, []boundary.Breach]{
			Resource: kind.Resource, Definition: c.Definition(kind.Resource + "." + fission.GroupVersion.Group),
			Lister: cluster.Lister[fission.Object](c, fission.GroupVersion.WithResource(kind.Resource), c.Watching.Fission.Objects(kind.Resource, metav1.NamespaceAll)),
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
	warning := status.Warning{Condition: v1alpha1.ConditionIsolationAtRisk}
	unread := status.Worst(scope.AccessUnread, scope.MembersUnread)
	for _, role := range plan.Roles {
		have := scope.Plan.Bindings[plan.RoleName(role)]
		if bar := scope.Plan.Bar(role); bar != nil && have != nil && marks.OwnerOf(have) == marks.Ours && len(have.Subjects) > 0 {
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
			status.Names(named) + ". " + warning.Message)
	}
	scope.RaiseOrKeep(warning, unread)
	return nil
}
