package guardrails

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// accounts are the ServiceAccounts that guardrails add to.
var accounts = []string{plan.FetcherAccount, plan.BuilderAccount}

// enforceMetadata keeps the namespace's labels and annotations, among them its Pod Security level.
func enforceMetadata(ctx context.Context, scope *apply.Scope, namespace *corev1.Namespace) error {
	wanted := scope.Guardrails.Wanted
	if scope.Guardrails.Unresolved != nil {
		wanted = plan.Merge(wanted, plan.SetOnNamespace(namespace, scope.Before.Additions...))
	}
	return editNamespace(ctx, scope, namespace, wanted)
}

// removeMetadata gives up where admission refuses. A policy that demands a label of every namespace would otherwise keep the tenant from ever leaving.
func removeMetadata(ctx context.Context, scope *apply.Scope) error {
	err := editNamespace(ctx, scope, scope.Namespace, v1alpha1.Guardrails{})
	if status.Refused(err) {
		scope.Warn(v1alpha1.ReasonAPIError, fmt.Sprintf("Namespace %s keeps the labels and annotations of its guardrails: %v", scope.Name, err))
		return nil
	}
	return err
}

func editNamespace(ctx context.Context, scope *apply.Scope, namespace *corev1.Namespace, wanted v1alpha1.Guardrails) error {
	edited, problem := plan.EditNamespace(namespace, wanted, scope.Before.Additions...)
	if sameMetadata(namespace, edited) {
		return problem.Stall()
	}
	stored, err := writeNamespace(ctx, scope, namespace, edited)
	if err != nil {
		return err
	}
	// A mutating webhook has the last word on what is stored.
	if again, _ := plan.EditNamespace(stored, wanted, scope.Before.Additions...); !sameMetadata(stored, again) {
		return status.Fail(v1alpha1.ReasonConflict,
			"An admission webhook or policy changes what the guardrails set on Namespace %s. Exempt it, or take those entries out of the guardrails.", scope.Name)
	}
	return problem.Stall()
}

// writeNamespace gives a namespace the labels and annotations of its edited copy, and returns what is stored. That is current itself where nothing differs.
func writeNamespace(ctx context.Context, scope *apply.Scope, current, edited *corev1.Namespace) (stored *corev1.Namespace, err error) {
	if sameMetadata(current, edited) {
		return current, nil
	}
	err = scope.Write(apply.Change{Verb: "update", Kind: "Namespace", Name: scope.Name}, func() (err error) {
		stored, err = apply.PatchCached(ctx, scope.Cluster.Namespaces, scope.Cluster.Kube.CoreV1().Namespaces(), current,
			[]apply.Op{apply.Set("/metadata/labels", edited.Labels), apply.Set("/metadata/annotations", edited.Annotations)})
		return err
	})
	return stored, err
}

func sameMetadata(a, b *corev1.Namespace) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

// EditAccounts keeps the guardrails' additions to Fission's accounts. It makes none, and so comes after those are provisioned.
func EditAccounts(ctx context.Context, scope *apply.Scope) error {
	if scope.Guardrails.Unresolved != nil {
		return nil
	}
	wanted := scope.Guardrails.Wanted
	adding := *scope.Kinds.Accounts
	adding.Merge = func(have, _ *corev1.ServiceAccount) bool {
		edited, _ := plan.EditServiceAccount(have, wanted, scope.Before.Additions...)
		if equality.Semantic.DeepEqual(have, edited) {
			return false
		}
		*have = *edited
		return true
	}

	return apply.Each(accounts, func(name string) error {
		have, found, err := adding.Cache.Get(ctx, scope.Name, name)
		if !found || have.DeletionTimestamp != nil {
			return err
		}
		if marks.OwnerOf(have) == marks.Foreign {
			if lacks := plan.AccountLacks(have, wanted); len(lacks) > 0 {
				return status.Fail(v1alpha1.ReasonConflict,
					"ServiceAccount %s/%s is somebody else's, and lacks %s. It is left as it is: add that where the account is managed, or delete the account.",
					scope.Name, name, status.Names(lacks))
			}
			return nil
		}
		edited, problem := plan.EditServiceAccount(have, wanted, scope.Before.Additions...)
		if !equality.Semantic.DeepEqual(have, edited) {
			// This is what is created if the account has gone meanwhile.
			fresh, _ := plan.EditServiceAccount(&corev1.ServiceAccount{ObjectMeta: marks.Meta(scope.Name, name)}, wanted)
			err = adding.Ensure(ctx, scope, fresh)
		}
		return status.Worst(err, problem.Stall())
	})
}
