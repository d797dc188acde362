package guardrails

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// accounts are the ServiceAccounts that guardrails add to.
var accounts = []string{plan.FetcherAccount, plan.BuilderAccount}

// enforceMetadata keeps the namespace's labels and annotations, among them its Pod Security level.
func enforceMetadata(ctx context.Context, scope *apply.Scope, namespace *corev1.Namespace) error {
	wanted := scope.Guardrails.Wanted
	if scope.Guardrails.Hold != nil {
		wanted = plan.Merge(wanted, plan.HeldByNamespace(additions(scope).Namespace(namespace)))
	}
	return editNamespace(ctx, scope, namespace, wanted)
}

// removeMetadata gives up on entries that cannot be undone, which must not keep a tenant from leaving.
func (*Guardrails) removeMetadata(ctx context.Context, scope *apply.Scope) error {
	err := editNamespace(ctx, scope, scope.Namespace, v1alpha1.Guardrails{})
	if !status.Is(err, v1alpha1.ReasonConflict) {
		return err
	}
	if !scope.TornDown() {
		scope.Warn(v1alpha1.ReasonConflict, "The namespace keeps what could not be undone of the guardrails' edits: "+err.Error())
	}
	return nil
}

func editNamespace(ctx context.Context, scope *apply.Scope, namespace *corev1.Namespace, wanted v1alpha1.Guardrails) error {
	noteAdditions(scope)
	edited, problem := additions(scope).EditNamespace(namespace, wanted)
	if sameMetadata(namespace, edited) {
		return stall(problem)
	}
	stored, err := writeNamespace(ctx, scope, namespace, edited)
	if err != nil {
		return err
	}
	// A mutating webhook has the last word on what is stored.
	if again, _ := additions(scope).EditNamespace(stored, wanted); !sameMetadata(stored, again) {
		return status.Fail(v1alpha1.ReasonConflict,
			"An admission webhook or policy changes what the guardrails set on Namespace %s. Exempt it, or take those entries out of the guardrails.", scope.Name)
	}
	return stall(problem)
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

// additions are what the status says that guardrails have put on the namespace and its accounts.
func additions(scope *apply.Scope) plan.Additions { return scope.Before.Additions }

// noteAdditions has the status list the additions that are there when the sync ends. The caches show its writes by then.
func noteAdditions(scope *apply.Scope) {
	scope.Amend(func(next *v1alpha1.TenantNamespaceStatus) {
		next.Additions = nil
		if namespace, found := scope.Cluster.Namespaces.Named(scope.Name); found {
			next.Additions = additions(scope).On(&namespace.ObjectMeta, nil)
		}
		for _, name := range accounts {
			if account, found := scope.Kinds.Accounts.Cache.Watch(name).Get(scope.Name, name); found && marks.OwnerOf(account) != marks.Foreign {
				next.Additions = append(next.Additions, additions(scope).On(&account.ObjectMeta, account.ImagePullSecrets)...)
			}
		}
	})
}

func sameMetadata(a, b *corev1.Namespace) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

// EditAccounts keeps the guardrails' additions to Fission's accounts. It makes none, and so comes after those are provisioned.
func EditAccounts(ctx context.Context, scope *apply.Scope) error {
	if scope.Guardrails.Hold != nil {
		return nil
	}
	wanted := scope.Guardrails.Wanted
	adding := *scope.Kinds.Accounts
	adding.Merge = func(have, _ *corev1.ServiceAccount) bool {
		edited, _ := additions(scope).EditServiceAccount(have, wanted)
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
		edited, problem := additions(scope).EditServiceAccount(have, wanted)
		if !equality.Semantic.DeepEqual(have, edited) {
			// This is what is created if the account has gone meanwhile.
			fresh, _ := plan.EditServiceAccount(&corev1.ServiceAccount{ObjectMeta: marks.Meta(scope.Name, name)}, wanted)
			err = adding.Ensure(ctx, scope, fresh)
		}
		return status.Worst(err, stall(problem))
	})
}
