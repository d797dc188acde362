package plugin

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func (a *app) onboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "onboard NAME...",
		Short: "Have Fission serve namespaces",
		Long: `Create a TenantNamespace for each name, or set an existing one to Onboarded, and
wait until it is Active. The controller makes a namespace that does not exist.`,
		Example: `  kubectl tenancy onboard team-a team-b
  kubectl tenancy onboard team-a --profile small --timeout 5m
  kubectl tenancy onboard team-a --dry-run=client -o yaml > team-a.yaml`,
		ValidArgsFunction: a.complete(a.onboardableNames),
	}
	t := a.newTransition(command, v1alpha1.StateOnboarded)
	addChoice(command, &t.change.NamespacePolicy, "namespace-policy", "", "Set spec.namespacePolicy",
		v1alpha1.NamespacePolicyCreate, v1alpha1.NamespacePolicyExisting)
	command.Flags().StringVar(&t.change.Profile, "profile", "", "Set spec.profile, the name of a TenantProfile")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("profile", a.complete(profileNames)))
	return a.command(command, t.onboard)
}

func (t *transition) onboard(ctx context.Context, client *cluster.Client) error {
	controller, err := client.Controller(ctx, t.overrides)
	if err != nil {
		return err
	}
	if err := t.read(ctx, client, controller.Refusal); err != nil {
		return err
	}
	err = t.carryOut(ctx, client)
	return errors.Join(err, t.printRecords())
}

// printRecords prints one record by itself and several as a List, as kubectl get does.
func (t *transition) printRecords() error {
	var records []*v1alpha1.TenantNamespace
	for _, name := range t.names {
		if record := t.records[name]; record != nil {
			records = append(records, record)
		}
	}
	switch {
	case t.format == "" || len(records) == 0:
		return nil
	case len(t.names) == 1:
		return t.encode(printable(records[0]))
	default:
		return t.encode(listOf(records))
	}
}
