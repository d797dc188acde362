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
)

type offboarding struct {
	*transition
	yes     bool
	tenants []offboarded
}

// offboarded is one tenant in the output of offboard.
type offboarded struct {
	Name   string                    `json:"name"`
	Impact inspect.Impact            `json:"impact"`
	Record *v1alpha1.TenantNamespace `json:"record,omitempty"`
}

func (a *app) offboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "offboard NAME...",
		Short: "Stop Fission from serving namespaces",
		Long: `Show the routes and workloads that offboarding stops, ask where there is a terminal,
set each TenantNamespace to Offboarded, and wait until it is Removed. The namespace,
its functions, packages and triggers stay, and onboard brings the tenant back.`,
		Example: `  kubectl tenancy offboard team-a --dry-run
  kubectl tenancy offboard team-a team-b --yes`,
		ValidArgsFunction: a.complete(tenantNames),
	}
	o := &offboarding{transition: a.newTransition(command, v1alpha1.StateOffboarded)}
	command.Flags().BoolVarP(&o.yes, "yes", "y", false, "Do not ask first")
	return a.command(command, o.run)
}

func (o *offboarding) run(ctx context.Context, client *cluster.Client) error {
	if err := o.preview(ctx, client); err != nil {
		return err
	}
	alters := slices.ContainsFunc(o.names, func(name string) bool { return o.change.Alters(o.records[name]) })
	if alters && !o.yes && !o.dryRun() && printers.IsTerminal(o.In) && !confirm(o.In, o.ErrOut, "Offboard "+inspect.Some(o.names)+"?") {
		return errors.New("cancelled; nothing was changed")
	}
	err := o.carryOut(ctx, client)
	if o.format == "" {
		return err
	}
	for i, tenant := range o.tenants {
		if record := o.records[tenant.Name]; record != nil {
			o.tenants[i].Record = printable(record)
		}
	}
	return errors.Join(err, o.encode(tenantsOutput[offboarded]{o.tenants}))
}

func (o *offboarding) preview(ctx context.Context, client *cluster.Client) error {
	err := o.read(ctx, client, func(name string) error {
		if o.records[name] == nil {
			return cluster.NoTenant(name)
		}
		return nil
	})
	if err != nil {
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
	for _, name := range o.names {
		tenant, record := offboarded{Name: name}, o.records[name]
		if record.Status.Phase != v1alpha1.PhaseRemoved || o.change.Alters(record) {
			tenant.Impact = inspect.Preview(ctx, client, installation, o.change.Applied(record))
			o.showImpact(tenant)
		}
		o.tenants = append(o.tenants, tenant)
	}
	return nil
}

func (o *offboarding) showImpact(tenant offboarded) {
	impact := tenant.Impact
	o.say("Offboarding %s:", tenant.Name)
	for _, group := range []struct {
		effect, noun string
		names        []string
	}{
		{"stops", "route", impact.Routes},
		{"scales to zero", "pool", impact.Pools},
		{"deletes", "function Deployment", impact.Functions},
		{"deletes", "specialised pod", impact.Pods},
		{"deletes", "builder", impact.Builders},
		{"removes", "tenancy object", impact.Revoked},
	} {
		if len(group.names) > 0 {
			o.say("  %s %s: %s", group.effect, count(len(group.names), group.noun), inspect.Some(group.names))
		}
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
