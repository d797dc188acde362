package fissionapi_test

import (
	"log"

	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

func Example() {
	config, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	fission, err := fissionapi.NewSources(config)
	if err != nil {
		log.Fatal(err)
	}
	// Give this to follower.Follower.Run, and it sees the Functions of every tenant.
	functions := informer.NewSet("functions", fission.Functions, func(event informer.Event[*fissionapi.Function]) {
		log.Println(event.Type, event.Object.Namespace, event.Object.Name)
	})
	defer functions.Stop()
}
