package guardrails

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Present says whether the namespace holds any guardrail of ours.
func Present(ctx context.Context, scope *apply.Scope) (present bool, err error) {
	_, marked := marks.GrantOf(scope.Namespace)
	present = marked || metav1.HasAnnotation(scope.Namespace.ObjectMeta, v1alpha1.AnnotationGuardrails)
	note := func(ours bool, unread error) { present, err = present || ours, status.Worst(err, unread) }
	note(scope.Kinds.Quotas.Has(ctx, scope, plan.ObjectName))
	note(scope.Kinds.LimitRanges.Has(ctx, scope, plan.ObjectName))
	for _, name := range plan.NetworkPolicyNames {
		note(scope.Kinds.Policies.Has(ctx, scope, name))
	}
	note(scope.Kinds.Keys.Has(ctx, scope, v1alpha1.PullSecretName))
	for _, role := range plan.Roles {
		note(scope.Kinds.MemberBindings.Has(ctx, scope, plan.RoleName(role)))
	}
	return present, err
}
