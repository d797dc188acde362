package plugin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
)

// tenantsOutput is what --output prints about tenants, however many there are.
type tenantsOutput[T any] struct {
	Tenants []T `json:"tenants"`
}

func (a *app) statusCommand() *cobra.Command {
	var names []string
	var expand bool
	command := &cobra.Command{
		Use:   "status [NAME...]",
		Short: "Show tenants, their components and their objects",
		Long: `Show a tree from each tenant to its components and their objects, with the cause
and the fix of whatever is wrong. Without names, a healthy tenant takes one line.
The exit code is 3 where a tenant needs attention.`,
		Example: `  kubectl tenancy status
  kubectl tenancy status team-a -o json`,
		Args:              readNames(&names, false),
		ValidArgsFunction: a.complete(tenantNames),
	}
	command.Flags().BoolVar(&expand, "expand", false, "Show the trees of healthy tenants too")
	return a.command(command, func(ctx context.Context, client *cluster.Client) error {
		tenants, err := a.describe(ctx, client, names)
		if err != nil {
			return err
		}
		return a.printStatus(tenants, expand || len(names) > 0 || len(tenants) == 1)
	})
}

func (a *app) describe(ctx context.Context, client *cluster.Client, names []string) ([]inspect.Tenant, error) {
	records, err := client.Records(ctx, names...)
	tenants := []inspect.Tenant{}
	if err != nil || len(records) == 0 {
		return tenants, err
	}
	// Somebody who may read only records still gets their conditions.
	setup, err := client.Setup(ctx, a.overrides)
	if err != nil {
		a.warn("objects are not shown: %v", err)
	}
	var inventory *cluster.Inventory
	if setup != nil && len(names) == 0 {
		inventory = client.Inventory(ctx, metav1.NamespaceAll)
	}
	for _, record := range records {
		if setup != nil && len(names) > 0 {
			inventory = client.Inventory(ctx, record.Name)
		}
		tenants = append(tenants, inspect.Describe(record, setup, inventory))
	}
	return tenants, nil
}

func (a *app) printStatus(tenants []inspect.Tenant, expand bool) error {
	var unwell []string
	for _, tenant := range tenants {
		if !tenant.Healthy {
			unwell = append(unwell, tenant.Name)
		}
		if a.format == "" {
			tenantTree(tenant, expand || !tenant.Healthy).print(a.Out, "", "")
		}
	}
	if a.format != "" {
		if err := a.encode(tenantsOutput[inspect.Tenant]{tenants}); err != nil {
			return err
		}
	} else if len(tenants) == 0 {
		printLine(a.ErrOut, "There are no tenants. kubectl tenancy onboard NAME adds one.")
	}
	if len(unwell) > 0 {
		return unwellError{fmt.Errorf("not healthy: %s", inspect.Some(unwell))}
	}
	return nil
}
