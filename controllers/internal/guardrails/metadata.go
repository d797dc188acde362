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
func enforceMetadata(ctx context.Context, p *apply.Pass, namespace *corev1.Namespace) error {
	wanted := p.Guardrails.Wanted
	if p.Guardrails.Hold != nil {
		wanted = plan.Merge(wanted, plan.HeldByNamespace(additions(p).Namespace(namespace)))
	}
	return editNamespace(ctx, p, namespace, wanted)
}

// removeMetadata gives up on entries that cannot be undone, which must not keep a tenant from leaving.
func (*Guardrails) removeMetadata(ctx context.Context, p *apply.Pass) error {
	err := editNamespace(ctx, p, p.Namespace, v1alpha1.Guardrails{})
	if !status.Is(err, v1alpha1.ReasonConflict) {
		return err
	}
	if !p.TornDown() {
		p.Warn(v1alpha1.ReasonConflict, "The namespace keeps what could not be undone of the guardrails' edits: "+err.Error())
	}
	return nil
}

func editNamespace(ctx context.Context, p *apply.Pass, namespace *corev1.Namespace, wanted v1alpha1.Guardrails) error {
	noteAdditions(p)
	edited, problem := additions(p).EditNamespace(namespace, wanted)
	if sameMetadata(namespace, edited) {
		return stall(problem)
	}
	stored, err := writeNamespace(ctx, p, namespace, edited)
	if err != nil {
		return err
	}
	// A mutating webhook has the last word on what is stored.
	if again, _ := additions(p).EditNamespace(stored, wanted); !sameMetadata(stored, again) {
		return status.Fail(v1alpha1.ReasonConflict,
			"An admission webhook or policy changes what the guardrails set on Namespace %s. Exempt it, or take those entries out of the guardrails.", p.Name)
	}
	return stall(problem)
}

// writeNamespace gives a namespace the labels and annotations of its edited copy, and returns what is stored. That is current itself where nothing differs.
func writeNamespace(ctx context.Context, p *apply.Pass, current, edited *corev1.Namespace) (stored *corev1.Namespace, err error) {
	if sameMetadata(current, edited) {
		return current, nil
	}
	err = p.Write(apply.Change{Verb: "update", Kind: "Namespace", Name: p.Name}, func() (err error) {
		stored, err = apply.PatchCached(ctx, p.Cluster.Namespaces, p.Cluster.Kube.CoreV1().Namespaces(), current,
			[]apply.Op{apply.Set("/metadata/labels", edited.Labels), apply.Set("/metadata/annotations", edited.Annotations)})
		return err
	})
	return stored, err
}

// additions are what the status says that guardrails have put on the namespace and its accounts.
func additions(p *apply.Pass) plan.Additions { return p.Before.Additions }

// noteAdditions has the status list the additions that are there when the sync ends. The caches show its writes by then.
func noteAdditions(p *apply.Pass) {
	p.Amend(func(next *v1alpha1.TenantNamespaceStatus) {
		next.Additions = nil
		if namespace, found := p.Cluster.Namespaces.Named(p.Name); found {
			next.Additions = additions(p).On(&namespace.ObjectMeta, nil)
		}
		for _, name := range accounts {
			if account, found := p.Kinds.Accounts.Cache.Watch(name).Get(p.Name, name); found && marks.OwnerOf(account) != marks.Foreign {
				next.Additions = append(next.Additions, additions(p).On(&account.ObjectMeta, account.ImagePullSecrets)...)
			}
		}
	})
}

func sameMetadata(a, b *corev1.Namespace) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

// EditAccounts keeps the guardrails' additions to Fission's accounts. It makes none, and so comes after those are provisioned.
func EditAccounts(ctx context.Context, p *apply.Pass) error {
	if p.Guardrails.Hold != nil {
		return nil
	}
	wanted := p.Guardrails.Wanted
	adding := *p.Kinds.Accounts
	adding.Merge = func(have, _ *corev1.ServiceAccount) bool {
		edited, _ := additions(p).EditServiceAccount(have, wanted)
		if equality.Semantic.DeepEqual(have, edited) {
			return false
		}
		*have = *edited
		return true
	}

	return apply.Each(accounts, func(name string) error {
		have, found, err := adding.Cache.Get(ctx, p.Name, name)
		if !found || have.DeletionTimestamp != nil {
			return err
		}
		if marks.OwnerOf(have) == marks.Foreign {
			if lacks := plan.AccountLacks(have, wanted); len(lacks) > 0 {
				return status.Fail(v1alpha1.ReasonConflict,
					"ServiceAccount %s/%s is somebody else's, and lacks %s. It is left as it is: add that where the account is managed, or delete the account.",
					p.Name, name, status.Names(lacks))
			}
			return nil
		}
		edited, problem := additions(p).EditServiceAccount(have, wanted)
		if !equality.Semantic.DeepEqual(have, edited) {
			// This is what is created if the account has gone meanwhile.
			fresh, _ := plan.EditServiceAccount(&corev1.ServiceAccount{ObjectMeta: marks.Meta(p.Name, name)}, wanted)
			err = adding.Ensure(ctx, p, fresh)
		}
		return status.Worst(err, stall(problem))
	})
}
