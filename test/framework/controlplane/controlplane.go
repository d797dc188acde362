package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
)

const startTimeout = 3 * time.Minute

// Options configures Start. The zero value is a whole control plane.
type Options struct {
	// Audit logs every request of a ServiceAccount, for AuditLog.
	Audit bool
	// Controllers are those that kube-controller-manager runs. Nil runs the ones
	// that work without nodes; an empty list starts no kube-controller-manager.
	Controllers []string
	// Durable has etcd sync its writes to disk, as in a real cluster.
	Durable bool
	// APIServerFlags are added to kube-apiserver's.
	APIServerFlags []string
}

// Plane is a running control plane.
type Plane struct {
	options Options
	dir     string
	admin   *rest.Config

	etcdAddress, peerAddress, apiAddress string
	etcd, apiServer, controllerManager   *subprocess.Process
}

// Start returns a control plane that is ready. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Plane, error) {
	if options.Controllers == nil {
		options.Controllers = defaultControllers
	}
	dir, err := os.MkdirTemp("", "fission-tenancy-plane-")
	if err != nil {
		return nil, err
	}
	p := &Plane{options: options, dir: dir}
	for _, step := range []func(context.Context) error{p.prepare, p.startEtcd, p.StartAPIServer, p.startControllerManager} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, p.Stop())
		}
	}
	return p, nil
}

// Config returns the configuration of an administrator, with no rate limit.
func (p *Plane) Config() *rest.Config { return rest.CopyConfig(p.admin) }

// Kubeconfig is the path of the administrator's kubeconfig.
func (p *Plane) Kubeconfig() string { return p.path("admin.kubeconfig") }

// Stop ends every process and deletes the stored state.
func (p *Plane) Stop() error {
	for _, process := range []*subprocess.Process{p.controllerManager, p.apiServer, p.etcd} {
		if process != nil {
			process.Kill()
		}
	}
	return os.RemoveAll(p.dir)
}

// StopAPIServer kills kube-apiserver, as a crash would. The stored state stays.
func (p *Plane) StopAPIServer() {
	// If a server that is starting answers 404 for a custom resource, the
	// namespace controller never deletes that kind again. So it sleeps through.
	p.signalControllerManager(syscall.SIGSTOP)
	p.apiServer.Kill()
}

func (p *Plane) signalControllerManager(signal os.Signal) {
	if p.controllerManager != nil {
		p.controllerManager.Signal(signal)
	}
}

// StartAPIServer starts kube-apiserver, always on the same address, and waits until it is ready.
func (p *Plane) StartAPIServer(ctx context.Context) (err error) {
	if p.apiServer, err = p.launch(ctx, programs.APIServer, p.apiServerFlags()); err != nil {
		return err
	}
	defer p.signalControllerManager(syscall.SIGCONT)
	return p.await(ctx, p.apiServer, p.admin.Host+"/readyz", p.admin.Host+"/api/v1/namespaces/default")
}

// RestartAPIServer is StopAPIServer and then StartAPIServer.
func (p *Plane) RestartAPIServer(ctx context.Context) error {
	p.StopAPIServer()
	return p.StartAPIServer(ctx)
}

func (p *Plane) prepare(context.Context) (err error) {
	for _, address := range []*string{&p.etcdAddress, &p.peerAddress, &p.apiAddress} {
		if *address, err = subprocess.FreeAddress(); err != nil {
			return err
		}
	}
	return p.writeFiles()
}

func (p *Plane) startEtcd(ctx context.Context) (err error) {
	if p.etcd, err = p.launch(ctx, programs.Etcd, p.etcdFlags()); err != nil {
		return err
	}
	return p.await(ctx, p.etcd, "http://"+p.etcdAddress+"/health")
}

func (p *Plane) startControllerManager(ctx context.Context) (err error) {
	if len(p.options.Controllers) == 0 {
		return nil
	}
	if p.controllerManager, err = p.launch(ctx, programs.ControllerManager, p.controllerManagerFlags()); err != nil {
		return err
	}
	if !slices.Contains(p.options.Controllers, "serviceaccount") {
		return nil
	}
	// It serves no port, so its first piece of work is the sign that it is up.
	return p.await(ctx, p.controllerManager, p.admin.Host+"/api/v1/namespaces/default/serviceaccounts/default")
}

func (p *Plane) launch(ctx context.Context, name string, flags []string) (*subprocess.Process, error) {
	program, err := programs.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return subprocess.Start(exec.Command(program, flags...), p.path(name+".log"))
}

// await waits until every URL answers 200, and gives up if the process ends.
func (p *Plane) await(ctx context.Context, process *subprocess.Process, urls ...string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	client, err := rest.HTTPClientFor(p.admin)
	if err != nil {
		return err
	}
	for _, url := range urls {
		for !answers(ctx, client, url) {
			select {
			case <-process.Done():
				return fmt.Errorf("%s ended (%s):\n%s", process.Name(), process.Wait(), process.Tail(10))
			case <-ctx.Done():
				return fmt.Errorf("waiting for %s: %w\n%s", process.Name(), ctx.Err(), process.Tail(10))
			case <-time.After(100 * time.Millisecond):
			}
		}
	}
	return nil
}

func answers(ctx context.Context, client *http.Client, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (p *Plane) path(name string) string { return filepath.Join(p.dir, name) }
