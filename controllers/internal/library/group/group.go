package group

import (
	"cmp"
	"context"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

// Member is a component that holds goroutines until it is stopped.
type Member interface {
	component.Component
	Stop()
}

// Group calls its members in parallel. Each method returns the error of the
// first member that has one: their causes are mostly the same.
type Group []Member

// Add adds the tenant to every member.
func (g Group) Add(ctx context.Context, tenant component.Tenant) error {
	return g.each(func(member Member) error { return member.Add(ctx, tenant) })
}

// Resync checks the tenant in every member.
func (g Group) Resync(ctx context.Context, tenant component.Tenant) error {
	return g.each(func(member Member) error { return member.Resync(ctx, tenant) })
}

// Remove removes the tenant from every member.
func (g Group) Remove(ctx context.Context, tenant component.Tenant) error {
	return g.each(func(member Member) error { return member.Remove(ctx, tenant) })
}

// Stop stops every member.
func (g Group) Stop() {
	for _, member := range g {
		member.Stop()
	}
}

func (g Group) each(do func(Member) error) error {
	results := make([]error, len(g))
	var calls sync.WaitGroup
	for i, member := range g {
		calls.Go(func() { results[i] = panics.Contain(func() error { return do(member) }) })
	}
	calls.Wait()
	return cmp.Or(results...)
}
