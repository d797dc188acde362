package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

type offboarding struct {
	*transition
	yes     bool
	tenants []offboarded
}

// offboarded is one tenant in the output of offboard.
type offboarded struct {
	Name            string                    `json:"name"`
	Impact          inspect.Impact            `json:"impact"`
	TenantNamespace *v1alpha1.TenantNamespace `json:"tenantNamespace,omitempty"`
}

func (a *app) offboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "offboard NAME...",
		Short: "Stop Fission from serving namespaces",
		Long: `Show all that offboarding stops, deletes and puts back, ask where there is a terminal,
set each TenantNamespace to Offboarded, and wait until it is Removed. The namespace,
its functions, packages and triggers stay, and onboard brings the tenant back.`,
		Example: `  kubectl tenancy offboard team-a --dry-run
  kubectl tenancy offboard team-a team-b --yes`,
		ValidArgsFunction: a.complete(namesOf("tenantnamespaces")),
	}
	o := &offboarding{transition: a.newTransition(command, v1alpha1.StateOffboarded)}
	o.addRemovalStrategy(command)
	command.Flags().BoolVarP(&o.yes, "yes", "y", false, "Do not ask first")
	return a.command(command, o.run)
}

func (o *offboarding) run(ctx context.Context, client *cluster.Client) error {
	if err := o.preview(ctx, client); err != nil {
		return err
	}
	alters := slices.ContainsFunc(o.names, func(name string) bool { return o.change.Alters(o.stored[name]) })
	if alters && !o.yes && !o.dryRun() && printers.IsTerminal(o.In) && !confirm(o.In, o.ErrOut, "Offboard "+status.Names(o.names)+"?") {
		return errors.New("cancelled; nothing was changed")
	}
	err := o.carryOut(ctx, client)
	if i := slices.IndexFunc(o.tenants, func(tenant offboarded) bool { return tenant.Impact.StillServedBy != "" }); err == nil && o.dryRun() && i >= 0 {
		err = unwellError{fmt.Errorf("%s would fail (%s)", o.tenants[i].Name, v1alpha1.ReasonStillServed)}
	}
	if o.format == "" {
		return err
	}
	for i, tenant := range o.tenants {
		if stored := o.stored[tenant.Name]; stored != nil {
			o.tenants[i].TenantNamespace = printable(stored)
		}
	}
	return errors.Join(err, o.encode(tenantsOutput[offboarded]{o.tenants}))
}

func (o *offboarding) preview(ctx context.Context, client *cluster.Client) error {
	if err := o.read(ctx, client, o.exists); err != nil {
		return err
	}
	controller, err := client.Controller(ctx, o.overrides)
	if err != nil {
		return err
	}
	installation, err := client.DetectFission(ctx, controller.FissionNamespace)
	if err != nil {
		o.warn("Fission's hazards are not shown: %v", err)
	}
	var leaving []*v1alpha1.TenantNamespace
	for _, name := range o.names {
		if stored := o.stored[name]; stored.Status.Phase != v1alpha1.PhaseRemoved || o.change.Alters(stored) {
			leaving = append(leaving, o.change.Applied(stored))
		}
	}
	stop := o.reading(client)
	impacts := inspect.Preview(ctx, client, installation, leaving)
	stop()
	for _, name := range o.names {
		tenant := offboarded{Name: name}
		if impact := impacts[name]; impact != nil {
			tenant.Impact = *impact
			o.showImpact(name, impact)
		}
		o.tenants = append(o.tenants, tenant)
	}
	return nil
}

// showImpact leaves nothing out, since the user is about to agree to it.
func (o *offboarding) showImpact(name string, impact *inspect.Impact) {
	o.say("Offboarding %s:", name)
	for _, effect := range inspect.Effects {
		if names := *effect.Names(impact); len(names) > 0 {
			for _, line := range wrap(fmt.Sprintf("  %s %s:", effect.Verb, count(len(names), effect.Noun)), names) {
				o.say("%s", line)
			}
		}
	}
	if len(impact.Namespace) > 0 {
		o.say("  undoes what the guardrails set on the namespace:")
	}
	for _, change := range impact.Namespace {
		o.say("    %s", change)
	}
	o.say("  keeps the namespace, and its functions, packages, environments and triggers")
	for _, warning := range impact.Warnings {
		o.say("  %s %s", signWarning, warning)
	}
}

// confirm takes only y or yes for a yes.
func confirm(in io.Reader, out io.Writer, question string) bool {
	fmt.Fprint(out, question, " [y/N] ")
	answer, _ := bufio.NewReader(in).ReadString('\n') // The end of the input is a no.
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
