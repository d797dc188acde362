// Command follow prints each tenant that comes or goes, and reports that it has.
// It needs the rights of examples/embedded/rbac.yaml.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"go.uber.org/zap"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
)

type printer struct{}

func (printer) Name() string { return "printer" }

func (printer) Add(_ context.Context, tenant component.Tenant) error {
	fmt.Println("add", tenant.Namespace)
	return nil
}

func (printer) Resync(context.Context, component.Tenant) error { return nil }

func (printer) Remove(_ context.Context, tenant component.Tenant) error {
	fmt.Println("remove", tenant.Namespace)
	return nil
}

func main() {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	check(err)
	config.QPS = -1 // client-go's default would make tenants queue.
	tenants, err := follower.New(follower.Config{
		Kube:           kubernetes.NewForConfigOrDie(config),
		Tenancy:        versioned.NewForConfigOrDie(config),
		Logger:         zap.Must(zap.NewProduction()),
		LeaseNamespace: "fission", // Leave it out to report nothing.
	})
	check(err)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	check(tenants.Run(ctx, printer{}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
