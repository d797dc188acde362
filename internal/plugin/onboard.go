package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/forecast"
)

func (a *app) onboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "onboard NAME...",
		Short: "Have Fission serve namespaces",
		Long: `Create a TenantNamespace for each name, or set an existing one to Onboarded, and
wait until it is Active. The controller makes a namespace that does not exist.
With --dry-run it says what each tenant would get, and whether it would fail.`,
		Example: `  kubectl tenancy onboard team-a team-b
  kubectl tenancy onboard team-a --profile small --timeout 5m
  kubectl tenancy onboard team-a --dry-run=client -o yaml > team-a.yaml`,
		ValidArgsFunction: a.complete(a.onboardableNames),
	}
	t := a.newTransition(command, v1alpha1.StateOnboarded)
	addChoice(command, &t.change.NamespacePolicy, "namespace-policy", "", "Set spec.namespacePolicy",
		v1alpha1.NamespacePolicyCreate, v1alpha1.NamespacePolicyExisting)
	t.addRemovalStrategy(command)
	command.Flags().Var(nameValue{&t.change.Team}, "team", "Set spec.team, the name of a TenantTeam")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("team", a.complete(namesOf("tenantteams"))))
	command.Flags().StringVar(&t.change.Profile, "profile", "", "Set spec.profile, the name of a TenantProfile")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("profile", a.complete(namesOf("tenantprofiles"))))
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
	before := maps.Clone(t.stored)
	for _, name := range t.names {
		if tenant := before[name]; tenant != nil && tenant.Spec.State == v1alpha1.StateSuspended {
			t.warn("%s is suspended, and this resumes it.", name)
		}
	}
	if err = t.carryOut(ctx, client); err == nil && t.dryRun() {
		err = t.rehearse(ctx, client, before)
	}
	return errors.Join(err, t.printTenants())
}

// rehearse says what the controller would make of the TenantNamespaces that a dry run gave.
func (t *transition) rehearse(ctx context.Context, client *cluster.Client, before map[string]*v1alpha1.TenantNamespace) error {
	var edits []forecast.Edit
	for _, name := range t.names {
		edit := forecast.Edit{After: t.stored[name]}
		if before[name] != nil {
			edit.Before = before[name]
		}
		edits = append(edits, edit)
	}
	stop := t.reading(client)
	world, err := forecast.Observe(ctx, client, t.overrides)
	stop()
	if apierrors.IsForbidden(err) {
		t.warn("whether the tenants would become Active is not known: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	result, err := forecast.Compare(ctx, client, world, edits, t.names...)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		t.warn("%s", warning)
	}
	var failures []error
	for _, effect := range result.Tenants {
		if failure := effect.Failure; failure != nil && failure.Reason == forecast.ReasonUnknown {
			failures = append(failures, fmt.Errorf("%s may fail: %s", effect.Name, failure.Message))
			effect.Failure = nil
		} else if failure != nil {
			failures = append(failures, fmt.Errorf("%s would fail (%s): %s", effect.Name, failure.Reason, failure.Message))
			effect.Failure = nil
		}
		for _, line := range effectLines(effect) {
			t.say("%s: %s", effect.Name, line)
		}
	}
	if len(failures) > 0 {
		return unwellError{errors.Join(failures...)}
	}
	return nil
}
