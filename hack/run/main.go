// Command run is `make run`: a local cluster with the controller and the example
// tenants, until Ctrl-C. It starts in the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
)

const howToGoOn = `
The cluster runs until you press Ctrl-C. Go on in another terminal:

  source %s
  kubectl get tns -o wide
  kubectl get serviceaccounts,rolebindings -n team-a
  kubectl delete rolebinding fission-fetcher -n team-a    # it comes back
  kubectl label namespace team-c fission.io/managed-      # offboards team-c
  kubectl tenancy status team-a

The controller logs to %s, and serves http://%s/metrics.
`

func main() {
	dir := flag.String("dir", ".run", "folder for the kubeconfigs and the controller's log")
	controller := flag.String("controller", "bin/tenant-controller", "the controller's program")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *dir, *controller)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	fmt.Println("\nStopped.")
}

func run(ctx context.Context, dir, controller string) (err error) {
	c := &cluster{dir: dir}
	if c.kubectlPath, err = programs.Find(ctx, programs.Kubectl); err != nil {
		return err
	}
	if c.controllerPath, err = filepath.Abs(controller); err != nil {
		return err
	}
	fmt.Println("Starting etcd, kube-apiserver and kube-controller-manager")
	if c.plane, err = startPlane(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.stop()) }()

	for _, step := range []func(context.Context) error{c.writeEnv, c.install, c.startController, c.onboardExamples} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	fmt.Printf(howToGoOn, c.path(envFile), c.path(logFile), c.httpAddress)
	select {
	case <-ctx.Done():
		return nil
	case <-c.controller.Done():
		return c.controllerEnded()
	}
}

func startPlane(ctx context.Context) (*controlplane.Plane, error) {
	var options controlplane.Options
	if _, err := programs.Find(ctx, programs.ControllerManager); errors.Is(err, programs.ErrNoRelease) {
		fmt.Printf("Deleted namespaces will stay Terminating. There is %v.\n", err)
		options.Controllers = []string{}
	} else if err != nil {
		return nil, err
	}
	return controlplane.Start(ctx, options)
}
