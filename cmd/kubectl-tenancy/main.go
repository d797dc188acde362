// Command kubectl-tenancy is the kubectl plugin that onboards, offboards and examines Fission's tenants.
package main

import (
	"context"
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // Kubeconfigs that name an auth provider, as kubectl reads them.

	"github.com/fission-tenancy/fission-tenancy/internal/plugin"
)

func main() {
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	os.Exit(plugin.Main(context.Background(), os.Args, streams))
}
