package buildermgr_test

import (
	"context"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	framework "k8s.io/client-go/tools/cache/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/buildermgr"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

func Example() {
	// In a real process, these come from fissionapi.NewSources.
	environments, packages := framework.NewFakeControllerSource(), framework.NewFakeControllerSource()
	defer environments.Shutdown()
	defer packages.Shutdown()
	packages.Add(&fissionapi.Package{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "hello"},
		Status:     fissionapi.PackageStatus{BuildStatus: "pending"},
	})

	builds := make(chan string, 1)
	manager, err := buildermgr.New(buildermgr.Config[*fissionapi.Environment, *fissionapi.Package]{
		Environments:  func(string) cache.ListerWatcher { return environments },
		OnEnvironment: func(context.Context, informer.Event[*fissionapi.Environment]) error { return nil },
		Packages:      func(string) cache.ListerWatcher { return packages },
		OnPackage: func(_ context.Context, event informer.Event[*fissionapi.Package]) error {
			present := event.Type == informer.Added || event.Type == informer.Updated
			if present && event.Object.Status.BuildStatus == "pending" {
				builds <- event.Object.Name
			}
			return nil
		},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer manager.Stop()

	// In a real process, a follower.Follower calls Add.
	if err := manager.Add(context.Background(), component.Tenant{Namespace: "team-a"}); err != nil {
		log.Print(err)
		return
	}
	fmt.Println("building", <-builds)
	// Output: building hello
}
