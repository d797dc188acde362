package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/change"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/progress"
)

// transition is what onboard, offboard, suspend and resume share: a change to some TenantNamespaces, and the wait for the controller.
type transition struct {
	*app
	waiting
	change change.Change
	names  []string

	// TenantNamespaces holds the latest that is known of each name. It has none for a name without a TenantNamespace.
	stored map[string]*v1alpha1.TenantNamespace
	// shown holds the last line printed about each tenant and each of its parts.
	shown map[[2]string]string
}

func (a *app) newTransition(command *cobra.Command, state v1alpha1.State) *transition {
	t := &transition{
		app: a, change: change.Change{State: state, DryRun: change.DryRunNone},
		shown: map[[2]string]string{},
	}
	command.Args = cobra.MatchAll(readNames(&t.names, true), t.addWaitFlags(command))
	addChoice(command, &t.change.DryRun, "dry-run", "", "Store nothing. With server, the API server still checks the change",
		change.DryRunServer, change.DryRunClient, change.DryRunNone)
	command.Flags().Lookup("dry-run").NoOptDefVal = string(change.DryRunServer)
	return t
}

func (t *transition) addRemovalStrategy(command *cobra.Command) {
	addChoice(command, &t.change.RemovalStrategy, "removal-strategy", "", "Set spec.removalStrategy",
		v1alpha1.RemovalStrategyDispatchRemove, v1alpha1.RemovalStrategyTrackOnly)
}

func (t *transition) dryRun() bool { return t.change.DryRun != change.DryRunNone }

// read checks every name before anything is written, so that one slip changes no tenant.
func (t *transition) read(ctx context.Context, client *cluster.Client, check func(name string) error) error {
	tenants, err := client.Existing(ctx, t.names...)
	if err != nil {
		return err
	}
	t.stored = cluster.ByName(tenants)
	var problems []error
	for _, name := range t.names {
		problems = append(problems, check(name), t.change.Check(t.stored[name]))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	for _, name := range t.names {
		if caveat := t.change.Caveat(t.stored[name]); caveat != "" {
			t.warn("%s: %s.", name, caveat)
		}
	}
	return nil
}

// exists is the check of a command that creates no tenant.
func (t *transition) exists(name string) error {
	if t.stored[name] == nil {
		return cluster.NoTenant(name)
	}
	return nil
}

// carryOut writes the TenantNamespaces and follows them. One that the server refuses does not hold up the others.
func (t *transition) carryOut(ctx context.Context, client *cluster.Client) error {
	var written []*v1alpha1.TenantNamespace
	var failed []error
	for _, name := range t.names {
		tenant, action, err := t.change.Write(ctx, client, name, t.stored[name])
		if err != nil {
			failed = append(failed, fmt.Errorf("%s: %w", name, err))
			continue
		}
		t.stored[name], written = tenant, append(written, tenant)
		if t.dryRun() {
			action += " (dry run)"
		}
		t.say("%s: TenantNamespace %s", name, action)
	}
	if t.dryRun() || !t.wait {
		return errors.Join(failed...)
	}
	ctx, cancel := t.limit(ctx)
	defer cancel()
	follower := progress.Follower{Client: client.Tenancy.TenantNamespaces(), State: t.change.State, Seen: t.show, Gone: t.showGone}
	missed, err := follower.Follow(ctx, written)
	if err == nil && len(failed) == 0 && len(missed) > 0 {
		return unwellError{errors.Join(missed...)}
	}
	return errors.Join(errors.Join(failed...), errors.Join(missed...), err)
}

// show prints what is new in a status.
func (t *transition) show(stored *v1alpha1.TenantNamespace) {
	t.stored[stored.Name] = stored
	once := func(part, line string) {
		if key := [2]string{stored.Name, part}; t.shown[key] != line {
			t.shown[key] = line
			t.say("%s: %s", stored.Name, line)
		}
	}
	tenant := inspect.Describe(stored, inspect.Surroundings{})
	told := map[string]bool{"": true}
	for _, component := range tenant.Components {
		line := conditionSign(component.Ready) + " " + component.Name
		if component.Ready != metav1.ConditionTrue {
			line = inspect.WithReason(line, component.Reason)
			if !told[component.Cause()] {
				line += ": " + component.Cause()
			}
			told[component.Cause()] = true
		}
		once(component.Name, line)
	}
	for _, hazard := range tenant.Hazards {
		once(hazard.Reason, fmt.Sprintf("%s %s: %s", signWarning, hazard.Reason, hazard.Message))
	}
	if tenant.Phase == v1alpha1.PhaseActive || tenant.Phase == v1alpha1.PhaseRemoved {
		line := inspect.Headline(tenant.Phase, tenant.Reason)
		if cause := tenant.Cause(); cause != "" {
			line += ": " + cause
		}
		once("", line)
	}
}

func (t *transition) showGone(name string) {
	delete(t.stored, name)
	t.say("%s: TenantNamespace deleted", name)
}

// printTenants prints one TenantNamespace by itself and several as a List, as kubectl get does.
func (t *transition) printTenants() error {
	var tenants []*v1alpha1.TenantNamespace
	for _, name := range t.names {
		if tenant := t.stored[name]; tenant != nil {
			// What a dry run prints is kept as a manifest. With the default state in it, each apply would undo a suspension.
			if t.dryRun() && tenant.Spec.State == v1alpha1.StateOnboarded && !t.change.Suspension {
				tenant = tenant.DeepCopy()
				tenant.Spec.State = ""
			}
			tenants = append(tenants, tenant)
		}
	}
	switch {
	case t.format == "" || len(tenants) == 0:
		return nil
	case len(t.names) == 1:
		return t.encode(printable(tenants[0]))
	default:
		return t.encode(listOf(tenants))
	}
}
