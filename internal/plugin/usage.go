package plugin

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/usage"
)

func (a *app) usageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "usage [NAME...]",
		Short: "Show the quota in use, by tenant and by team",
		Long: `Show what each tenant uses of its ResourceQuotas. Without names, a second table
adds that up for each team, beside the team's budget.`,
		Example: `  kubectl tenancy usage
  kubectl tenancy usage --team pay -o json`,
	}
	s := a.selects(command)
	return a.command(command, func(ctx context.Context, client *cluster.Client) error {
		report, err := a.readUsage(ctx, client, s)
		switch {
		case err != nil:
			return err
		case a.format != "":
			return a.encode(report)
		case len(report.Tenants) == 0:
			printLine(a.ErrOut, "%s", s.nothing())
		default:
			a.printUsage(report)
		}
		return nil
	})
}

func (a *app) readUsage(ctx context.Context, client *cluster.Client, s *selection) (usage.Report, error) {
	defer a.reading(client)()
	tenants, err := client.Tenants(ctx, s.names...)
	if err != nil {
		return usage.Report{}, err
	}
	var quotas map[string][]*corev1.ResourceQuota
	var teams map[string]*v1alpha1.TenantTeam
	var reads errgroup.Group
	reads.Go(func() (err error) { quotas, err = client.Quotas(ctx, s.names...); return err })
	if len(s.names) == 0 {
		reads.Go(func() (err error) { teams, err = client.Teams(ctx); return err })
	}
	if err := reads.Wait(); err != nil {
		return usage.Report{}, err
	}
	report := usage.Report{Tenants: usage.ByTenant(s.filter(tenants), quotas)}
	if len(s.names) == 0 {
		// A team's figures stand beside its budget, so they count its tenants that are not selected too.
		report.Teams = usage.ByTeam(report.Tenants, usage.ByTenant(tenants, quotas), teams)
	}
	return report, nil
}

func (a *app) printUsage(report usage.Report) {
	rows := [][]string{{"TENANT", "TEAM", "FULLEST", "USED/LIMIT"}}
	for _, tenant := range report.Tenants {
		var fullest string
		var amounts []string
		if percent, known := usage.Fullest(tenant.Resources); known {
			fullest = fmt.Sprintf("%d%%", percent)
		}
		for _, r := range tenant.Resources {
			amounts = append(amounts, r.Name+" "+usedOf(r))
		}
		if len(amounts) == 0 {
			amounts = []string{"no quota"}
		}
		rows = append(rows, []string{tenant.Name, tenant.Team, fullest, strings.Join(amounts, ", ")})
	}
	printTable(a.Out, "", rows)
	if len(report.Teams) == 0 {
		return
	}
	rows = [][]string{{"TEAM", "TENANTS", "RESOURCE", "USED", "LIMIT", "BUDGET"}}
	for _, team := range report.Teams {
		resources := team.Resources
		if len(resources) == 0 {
			resources = []usage.Resource{{}}
		}
		for _, r := range resources {
			rows = append(rows, []string{team.Name, strconv.Itoa(team.Tenants), r.Name, amount(r.Used), amount(r.Limit), amount(r.Budget)})
		}
	}
	fmt.Fprintln(a.Out)
	printTable(a.Out, "", rows)
}

// usedOf gives a question mark for what Kubernetes has not counted yet.
func usedOf(r usage.Resource) string { return cmp.Or(amount(r.Used), "?") + "/" + amount(r.Limit) }

func amount(quantity *resource.Quantity) string {
	if quantity == nil {
		return ""
	}
	return quantity.String()
}
