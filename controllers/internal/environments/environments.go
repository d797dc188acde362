// Package environments keeps each tenant's copies of the Environments that environmentsFrom names.
//
// Fission starts a pool and a builder for every Environment. So a copy is idle, with
// neither, until a Function names it or a Package waits for its builder.
package environments

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const kind = "Environment"

// Share gives a tenant that is onboarded the copies that it should have, and deletes those that it neither names nor uses.
func (e *Environments) Share(ctx context.Context, scope *apply.Scope) error {
	named := scope.Guardrails.Wanted.EnvironmentsFrom
	copies, err := e.copiesIn(ctx, scope)
	if len(named) == 0 && len(copies) == 0 {
		// A watch that fails must not fail the tenants that have no use for it.
		return nil
	} else if err != nil {
		return err
	}
	uses, err := e.usesIn(ctx, scope.Name)
	if err = status.Worst(err, e.sources.Sync(ctx)); err != nil {
		return err
	}

	var taken []string
	var errs []error
	for _, name := range sets.List(sets.New(named...).Insert(copies...)) {
		have, _ := e.all.Get(scope.Name, name)
		switch isNamed := slices.Contains(named, name); {
		case have == nil && !isNamed:
			// Somebody has just deleted it.
		case have != nil && marks.OwnerOf(have) != marks.Ours:
			taken = append(taken, name)
		case !isNamed && !uses.named.Has(name) && scope.Guardrails.Unresolved == nil:
			errs = append(errs, e.delete(ctx, scope, have))
		default:
			errs = append(errs, e.follow(ctx, scope, name, have, isNamed, uses.running.Has(name)))
		}
	}
	if len(taken) > 0 {
		scope.Raise(status.Warning{Condition: v1alpha1.ConditionEnvironmentsDiffer, Reason: v1alpha1.ReasonEnvironmentNameTaken, Message: fmt.Sprintf(
			"These Environments are the tenant's own, and stay in the place of the shared ones: %s. Delete one to get the shared one.", status.Names(taken))})
	}
	return status.Together(errs...)
}

// Withdraw deletes the copies of an offboarded tenant, but for those that its Functions and Packages need if it returns.
func (e *Environments) Withdraw(ctx context.Context, scope *apply.Scope) error {
	copies, _ := e.copiesIn(ctx, scope)
	if len(copies) == 0 {
		return nil
	}
	uses, err := e.usesIn(ctx, scope.Name)
	if err != nil {
		return err
	}
	return apply.Each(copies, func(name string) error {
		if have, found := e.all.Get(scope.Name, name); found && !uses.named.Has(name) {
			return e.delete(ctx, scope, have)
		}
		return nil
	})
}

// follow brings one copy to what its source says. have is nil where there is none yet.
func (e *Environments) follow(ctx context.Context, scope *apply.Scope, name string, have *fission.Environment, isNamed, inUse bool) error {
	source, err := e.source(ctx, scope, name, isNamed)
	if source == nil {
		return err
	}
	want := source.Spec.IdleCopy()
	if inUse {
		want = source.Spec.Copy()
	}

	client := scope.Cluster.Fission.Environments(scope.Name)
	switch {
	case have == nil:
		err = scope.Write(apply.Change{Verb: "create", Kind: kind, Name: name}, func() (err error) {
			have, err = client.Create(ctx, &fission.Environment{ObjectMeta: marks.Meta(scope.Name, name), Spec: want}, apply.CreateOptions)
			return err
		})
		if apierrors.IsAlreadyExists(err) {
			return e.outdated(ctx, scope, name)
		} else if err != nil {
			return err
		}
		e.all.Observe(have)
	case have.DeletionTimestamp != nil:
		return apply.Terminating(kind+" "+scope.Name+"/"+name, have)
	case summaryOf(have.Spec) == summarize(want):
		e.turns.forget(scope.Name, name)
		return status.Worst(e.stopBuilder(ctx, scope, name, want), e.stopSpecialised(ctx, scope, name, inUse))
	default:
		// A function that waits for its pool goes first. An edit of the source waits its turn.
		if wait := e.turns.until(scope.Name, name, inUse && summaryOf(have.Spec).Idle && !want.Idle()); wait > 0 {
			scope.AgainIn(wait)
			return nil
		}
		if err := scope.Write(apply.Change{Verb: "patch", Kind: kind, Name: name}, func() (err error) {
			have, err = apply.PatchCached(ctx, e.all, client, have, []apply.Op{apply.Set("/spec", want)})
			return err
		}); err != nil {
			return err
		}
		// This was no repair, and the next sync looks for pods that are left.
		scope.Cluster.Wake.Reconfigured(scope.Name)
	}

	// A mutating webhook has the last word on what is stored.
	if summaryOf(have.Spec) != summarize(want) {
		return status.Fail(v1alpha1.ReasonConflict,
			"Environment %s/%s is changed by an admission webhook or policy each time that it is written. Exempt it from that, or make the same change to its source.", scope.Name, name)
	}
	return nil
}

// source finds a shared Environment. Its absence is an error only while the tenant names it.
func (e *Environments) source(ctx context.Context, scope *apply.Scope, name string, isNamed bool) (*fission.Environment, error) {
	home := scope.Cluster.Namespace
	source, found := e.sources.Get(home, name)
	if !found && isNamed && scope.Before.ObservedGeneration != scope.Tenant.Generation {
		// It may have come in the same apply as the tenant.
		if live, err := scope.Cluster.Fission.Environments(home).Get(ctx, name, metav1.GetOptions{}); err == nil && plan.IsShared(live) {
			source = live
		}
	}
	if problem := plan.UnsharedEnvironment(home, name, source); problem != nil {
		if !isNamed {
			return nil, nil
		}
		return nil, problem.Stall()
	}
	return source, nil
}

// delete deletes a copy, unless the API server has a Function or a Package that names it.
func (e *Environments) delete(ctx context.Context, scope *apply.Scope, have *fission.Environment) error {
	if have.DeletionTimestamp != nil {
		return nil
	}
	if used, err := e.usedLive(ctx, scope.Name, have.Name); used || err != nil {
		return err
	}
	err := scope.Write(apply.Change{Verb: "delete", Kind: kind, Name: have.Name}, func() error {
		return scope.Cluster.Fission.Environments(scope.Name).Delete(ctx, have.Name, apply.Unchanged(have))
	})
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return e.outdated(ctx, scope, have.Name)
	} else if err == nil {
		e.all.Forget(have)
		e.turns.forget(scope.Name, have.Name)
	}
	return err
}

// outdated corrects the cache after a write that it misled, and has the sync start over.
func (e *Environments) outdated(ctx context.Context, scope *apply.Scope, name string) error {
	if _, _, err := e.all.Refresh(ctx, scope.Cluster.Fission.Environments(scope.Name), scope.Name, name); err != nil {
		return fmt.Errorf("cannot read Environment %s/%s: %w", scope.Name, name, err)
	}
	return watch.ErrStale
}
