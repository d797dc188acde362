package controlplane

import (
	"context"
	"os"
	"time"
)

// Snapshot keeps a copy of all that etcd has stored. The API server is down for a moment.
func (p *Plane) Snapshot(ctx context.Context) error {
	return p.whileEtcdIsDown(ctx, p.path("etcd"), p.path("snapshot"))
}

// Restore puts the last Snapshot back, as a plain restore of etcd does: resource versions go back with it.
func (p *Plane) Restore(ctx context.Context) error {
	if err := p.whileEtcdIsDown(ctx, p.path("snapshot"), p.path("etcd")); err != nil || p.controllerManager == nil {
		return err
	}
	// Kubernetes' own controllers do not notice a restore, so its manual says to restart them.
	p.controllerManager.Kill()
	return p.startControllerManager(ctx)
}

// whileEtcdIsDown replaces one folder with a copy of another.
func (p *Plane) whileEtcdIsDown(ctx context.Context, from, to string) error {
	p.StopAPIServer()
	p.etcd.Stop(10 * time.Second)
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	// etcd refuses a folder that others can read.
	if err := os.Chmod(to, 0o700); err != nil {
		return err
	}
	if err := p.startEtcd(ctx); err != nil {
		return err
	}
	return p.StartAPIServer(ctx)
}
