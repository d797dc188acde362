package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func (a *app) suspendCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "suspend NAME...",
		Short: "Stop tenants from serving, and keep their members and guardrails",
		Long: `Set each TenantNamespace to Suspended, and wait until its routes, triggers and
workloads have stopped. Its members can still look and mend. resume brings it all back.`,
		Example:           `  kubectl tenancy suspend team-a`,
		ValidArgsFunction: a.complete(namesOf("tenantnamespaces")),
	}
	return a.command(command, a.newTransition(command, v1alpha1.StateSuspended).suspendOrResume)
}

func (a *app) resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "resume NAME...",
		Short:             "Have suspended tenants serve again",
		Long:              `Set each suspended TenantNamespace to Onboarded, and wait until it is Active.`,
		Example:           `  kubectl tenancy resume team-a`,
		ValidArgsFunction: a.complete(namesOf("tenantnamespaces")),
	}
	return a.command(command, a.newTransition(command, v1alpha1.StateOnboarded).suspendOrResume)
}

func (t *transition) suspendOrResume(ctx context.Context, client *cluster.Client) error {
	t.change.Suspension = true
	err := t.read(ctx, client, func(name string) error {
		// Either state would give an offboarded tenant's members their access back.
		if tenant := t.stored[name]; tenant != nil && tenant.Spec.State == v1alpha1.StateOffboarded {
			return fmt.Errorf("%s is offboarded; kubectl tenancy onboard %[1]s brings it back", name)
		}
		return t.exists(name)
	})
	if err != nil {
		return err
	}
	err = t.carryOut(ctx, client)
	return errors.Join(err, t.printTenants())
}
