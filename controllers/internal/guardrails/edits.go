package guardrails

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// edit changes some entries of an object that others write too.
type edit[T cache.Object] struct {
	kind   string
	store  *cache.Store[T]
	client cache.Getter[T]
	// change returns the object as it should be, and leaves its argument alone.
	change func(have T) (T, error)
	// send writes want on the condition that the object is still have.
	send func(have, want T) (T, error)
}

func (e edit[T]) run(ctx context.Context, p *pass.Pass, have T) error {
	err := e.try(p, have)
	if !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return err
	}
	// The whole pass starts over: the change that won may matter to all of it, as a new profile label does.
	if _, _, err := e.store.Refresh(ctx, e.client, p.Name, have.GetName()); err != nil {
		return fmt.Errorf("cannot read %s %s: %w", e.kind, have.GetName(), err)
	}
	return pass.ErrStale
}

func (e edit[T]) try(p *pass.Pass, have T) error {
	want, err := e.change(have)
	if err != nil || equality.Semantic.DeepEqual(have, want) {
		return err
	}
	var stored T
	if err := p.Write(pass.Change{Verb: "update", Kind: e.kind, Name: have.GetName()}, func() (err error) {
		stored, err = e.send(have, want)
		return err
	}); err != nil {
		return err
	}
	e.store.Observe(stored)
	// A mutating webhook has the last word on what is stored.
	if want, err = e.change(stored); err != nil || equality.Semantic.DeepEqual(stored, want) {
		return err
	}
	return outcome.Fail(v1alpha1.ReasonConflict,
		"An admission webhook or policy changes what the guardrails set on %s %s. Exempt it, or take those entries out of the guardrails.", e.kind, have.GetName())
}

// editNamespace sets what want gives for the namespace as it is.
func (w *part) editNamespace(ctx context.Context, want func(*corev1.Namespace) v1alpha1.Guardrails) error {
	client := w.options.Kube.CoreV1().Namespaces()
	return edit[*corev1.Namespace]{
		kind: "Namespace", store: w.options.Namespaces, client: client,
		change: func(have *corev1.Namespace) (*corev1.Namespace, error) {
			edited, problem := plan.EditNamespace(have, want(have))
			return edited, w.editProblem(problem)
		},
		send: func(have, edited *corev1.Namespace) (*corev1.Namespace, error) {
			return client.Patch(ctx, have.Name, types.MergePatchType, metadataPatch(have, edited), apply.PatchOptions)
		},
	}.run(ctx, w.pass, w.pass.Namespace)
}

func always(want v1alpha1.Guardrails) func(*corev1.Namespace) v1alpha1.Guardrails {
	return func(*corev1.Namespace) v1alpha1.Guardrails { return want }
}

// editProblem lets the rest of an edit go ahead where only a value is at fault.
func (w *part) editProblem(problem *plan.Problem) error {
	if problem != nil && problem.Reason == v1alpha1.ReasonInvalidGuardrails {
		w.note(problem)
		return nil
	}
	return fail(problem)
}

// metadataPatch names only the entries that differ, so that it is safe from a trimmed object.
func metadataPatch(have, want *corev1.Namespace) []byte {
	type metadata struct {
		ResourceVersion string             `json:"resourceVersion"`
		Labels          map[string]*string `json:"labels,omitempty"`
		Annotations     map[string]*string `json:"annotations,omitempty"`
	}
	patch, _ := json.Marshal(map[string]metadata{"metadata": { // Strings always marshal.
		have.ResourceVersion, difference(have.Labels, want.Labels), difference(have.Annotations, want.Annotations),
	}})
	return patch
}

func difference(have, want map[string]string) map[string]*string {
	changes := map[string]*string{}
	for key := range have {
		if _, kept := want[key]; !kept {
			changes[key] = nil
		}
	}
	for key, value := range want {
		if had, found := have[key]; !found || had != value {
			changes[key] = &value
		}
	}
	return changes
}

func (w *part) editAccounts(ctx context.Context, want v1alpha1.Guardrails) error {
	return pass.Each([]string{plan.FetcherAccount, plan.BuilderAccount}, func(name string) error {
		if want.ServiceAccounts != nil {
			if err := w.options.Account(ctx, w.pass, name); err != nil {
				return err
			}
		}
		have, found, err := w.options.Accounts.Cache.Get(ctx, w.pass.Name, name)
		switch {
		case found:
			return w.accountEdit(ctx, name, want).run(ctx, w.pass, have)
		case err == nil && want.ServiceAccounts != nil:
			return pass.ErrStale // It was deleted just now.
		default:
			return err
		}
	})
}

func (w *part) accountEdit(ctx context.Context, name string, want v1alpha1.Guardrails) edit[*corev1.ServiceAccount] {
	accounts := w.options.Accounts
	client := accounts.Client(w.pass.Name)
	return edit[*corev1.ServiceAccount]{
		kind: accounts.Name, store: accounts.Cache.Watch(name), client: client,
		change: func(have *corev1.ServiceAccount) (*corev1.ServiceAccount, error) {
			if marks.OwnerOf(have) == marks.Foreign {
				return have, foreignAccount(have, want)
			}
			edited, problem := plan.EditServiceAccount(have, want)
			return edited, w.editProblem(problem)
		},
		send: func(_, edited *corev1.ServiceAccount) (*corev1.ServiceAccount, error) {
			return client.Update(ctx, edited, apply.UpdateOptions)
		},
	}
}

func foreignAccount(have *corev1.ServiceAccount, want v1alpha1.Guardrails) error {
	lacks := plan.AccountLacks(have, want)
	if len(lacks) == 0 {
		return nil
	}
	return outcome.Fail(v1alpha1.ReasonConflict,
		"ServiceAccount %s/%s is somebody else's, and lacks %s. It is left as it is: add that where the account is managed, or delete the account.",
		have.Namespace, have.Name, outcome.Names(lacks))
}
