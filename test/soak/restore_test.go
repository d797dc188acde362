package soak

import (
	"context"
	"maps"
	"slices"
)

// backup is what users had done, and what the witness knew, when the snapshot of etcd was taken.
type backup struct {
	models    []model
	histories [][]string
	settings  *settings
	knowledge knowledge
}

// snapshot comes straight after a storm, so that it catches the controller with work half done.
func (r *run) snapshot(ctx context.Context) error {
	b := &backup{settings: r.settings.Load()}
	for _, t := range r.tenants {
		saved := t.model
		saved.owned = maps.Clone(t.owned)
		b.models, b.histories = append(b.models, saved), append(b.histories, slices.Clone(t.history))
	}
	r.backup = b
	r.witness.expectRestart(func() { b.knowledge = r.witness.clone() })
	return r.api.interrupt(ctx, env.Plane.Snapshot)
}

// restore takes etcd and the models back. The replicas run on, with caches that hold what never happened.
func (r *run) restore(ctx context.Context) error {
	b := r.backup
	r.tally.add("restore of etcd")
	r.settings.Store(b.settings)
	for i, t := range r.tenants {
		t.model, t.history = b.models[i], slices.Concat(b.histories[i], []string{"restore of etcd"})
	}
	r.witness.expectRestart(func() {
		r.witness.knowledge = b.knowledge
		for _, tenant := range b.knowledge.tenants {
			tenant.note("etcd", "restored")
		}
	})
	return r.api.interrupt(ctx, env.Plane.Restore)
}
