package buildermgr

import (
	"context"
	"errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/group"
)

// Handler acts on an event, and may take as long as a build does. It has one
// event at a time per namespace, and holds up no other namespace or Handler.
//
// An error or a panic brings the object back with backoff. Changes that come
// meanwhile are merged, so a Handler always sees the latest state. The context
// ends when the tenant is removed. A Dropped then follows for each object that
// the Handler has had, and the removal waits for those to succeed.
type Handler[T informer.Object] func(ctx context.Context, event informer.Event[T]) error

// Config configures a Manager. Every field is required. The types are those of
// package fissionapi or, for the whole spec, Fission's own by informer.From.
type Config[Environment, Package informer.Object] struct {
	Environments  informer.Source[Environment]
	OnEnvironment Handler[Environment]
	Packages      informer.Source[Package]
	OnPackage     Handler[Package]
}

// Manager is a component.Component named buildermgr.
type Manager struct {
	watchers group.Group
}

// New returns a Manager that watches no namespace yet.
func New[Environment, Package informer.Object](config Config[Environment, Package]) (*Manager, error) {
	if config.Environments == nil || config.OnEnvironment == nil || config.Packages == nil || config.OnPackage == nil {
		return nil, errors.New("buildermgr: every field of Config is required")
	}
	return &Manager{watchers: group.Group{
		newWatcher("environments", config.Environments, config.OnEnvironment),
		newWatcher("packages", config.Packages, config.OnPackage),
	}}, nil
}

// Name implements component.Component.
func (m *Manager) Name() string { return v1alpha1.ComponentBuilderMgr }

// Add returns once the tenant is watched. It does not wait for the Handlers.
func (m *Manager) Add(ctx context.Context, tenant component.Tenant) error {
	return m.watchers.Add(ctx, tenant)
}

// Resync returns the cause while the tenant cannot be watched.
func (m *Manager) Resync(ctx context.Context, tenant component.Tenant) error {
	return m.watchers.Resync(ctx, tenant)
}

// Remove stops the tenant's watchers and hands over its Dropped events.
func (m *Manager) Remove(ctx context.Context, tenant component.Tenant) error {
	return m.watchers.Remove(ctx, tenant)
}

// Stop ends every watcher and waits for the Handlers. It sends no event.
func (m *Manager) Stop() { m.watchers.Stop() }
