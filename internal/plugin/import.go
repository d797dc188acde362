package plugin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/manifest"
)

func (a *app) importCommand() *cobra.Command {
	return a.command(&cobra.Command{
		Use:   "import",
		Short: "Print TenantNamespaces for the namespaces that are served or enrolled today",
		Long: `Print a TenantNamespace, ready for Git, for each namespace that Fission serves, that is
enrolled, or that is onboarded already. A tenant without routes gets those that its
HTTPTriggers use. It changes nothing, and works before the controller is installed.`,
		Example:           `  kubectl tenancy import > tenants.yaml`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, a.printManifests)
}

func (a *app) printManifests(ctx context.Context, client *cluster.Client) error {
	stop := a.reading(client)
	tenants, notes, err := manifest.Collect(ctx, client, a.overrides)
	stop()
	if err != nil {
		return err
	}
	for _, note := range notes {
		a.warn("%s", note)
	}
	if len(tenants) == 0 {
		printLine(a.ErrOut, "No namespace is served or enrolled.")
	}
	list := listOf(tenants)
	if a.format == formatJSON {
		return a.encode(list)
	}
	for _, tenant := range list.Items {
		fmt.Fprintln(a.Out, "---")
		if err := a.encode(tenant); err != nil {
			return err
		}
	}
	return nil
}
