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
func Present(ctx context.Context, p *apply.Pass) (present bool, err error) {
	_, marked := marks.GrantOf(p.Namespace)
	present = marked || metav1.HasAnnotation(p.Namespace.ObjectMeta, v1alpha1.AnnotationGuardrails)
	note := func(ours bool, unread error) { present, err = present || ours, status.Worst(err, unread) }
	note(p.Kinds.Quotas.Has(ctx, p, plan.ObjectName))
	note(p.Kinds.LimitRanges.Has(ctx, p, plan.ObjectName))
	for _, name := range plan.NetworkPolicyNames {
		note(p.Kinds.Policies.Has(ctx, p, name))
	}
	note(p.Kinds.Keys.Has(ctx, p, v1alpha1.PullSecretName))
	for _, role := range plan.Roles {
		note(p.Kinds.MemberBindings.Has(ctx, p, plan.RoleName(role)))
	}
	return present, err
}
