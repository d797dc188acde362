package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/usage"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// tenantsOutput is what --output prints about tenants, however many there are.
type tenantsOutput[T any] struct {
	Tenants []T `json:"tenants"`
}

// statusReport is one run of the command.
type statusReport struct {
	*app
	*selection
	expand, unhealthy bool
	namespace         string
}

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [NAME...]",
		Short: "Show how tenants are, and why",
		Long: `Without names, show a line for each tenant, and under it whatever is wrong, with the fix.
With names, show each tenant's components and objects, its quota in use, its routes, and
its guardrails with where each came from. A member who gives no name sees the tenant of
their context.
The exit code is 3 where a tenant needs attention.`,
		Example: `  kubectl tenancy status --unhealthy
  kubectl tenancy status --team pay -l env=prod
  kubectl tenancy status team-a -o json`,
	}
	s := &statusReport{app: a, selection: a.selects(command)}
	command.Flags().BoolVar(&s.expand, "expand", false, "Show every tenant in full, as if it were named")
	command.Flags().BoolVar(&s.unhealthy, "unhealthy", false, "Only tenants that need attention")
	command.Flags().VarP(nameValue{&s.namespace}, "namespace", "n", "A tenant to show, as if it were named")
	return a.command(command, s.run)
}

func (s *statusReport) run(ctx context.Context, client *cluster.Client) error {
	if s.namespace != "" && !slices.Contains(s.names, s.namespace) {
		s.names = append(s.names, s.namespace)
	}
	stop := s.reading(client)
	tenants, unseen, err := s.describe(ctx, client)
	stop()
	if err != nil {
		return err
	}
	for _, what := range unseen {
		s.warn("%v", what)
	}
	selected := len(tenants)
	var unwell []string
	for _, tenant := range tenants {
		if !tenant.Healthy {
			unwell = append(unwell, tenant.Name)
		}
	}
	if s.unhealthy {
		tenants = slices.DeleteFunc(tenants, func(tenant inspect.Tenant) bool { return tenant.Healthy })
	}
	switch {
	case s.format != "":
		err = s.encode(tenantsOutput[inspect.Tenant]{tenants})
	case selected == 0:
		printLine(s.ErrOut, "%s", s.nothing())
	case len(tenants) == 0:
		printLine(s.ErrOut, "No tenant needs attention (%d in all).", selected)
	default:
		s.print(tenants)
	}
	if err == nil && len(unwell) > 0 {
		return unwellError{fmt.Errorf("not healthy: %s", status.Names(unwell))}
	}
	return err
}

// read gives the tenants that are asked about. For somebody who may not list them all, no name means the namespace of their context.
func (s *statusReport) read(ctx context.Context, client *cluster.Client) (all []*v1alpha1.TenantNamespace, asMember bool, err error) {
	if all, err = client.Tenants(ctx, s.names...); !apierrors.IsForbidden(err) {
		return all, false, err
	}
	if len(s.names) > 0 {
		all, err = client.TenantsAsMember(ctx, s.names)
		return all, true, err
	}
	namespace, _, err := s.kubeconfig.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, false, err
	}
	s.names = []string{namespace}
	if all, asMember, err = s.read(ctx, client); err != nil {
		return nil, false, fmt.Errorf("your context has the namespace %s, but %w. Name your tenant: kubectl tenancy status NAME", namespace, err)
	}
	return all, asMember, nil
}

// describe needs only the tenants' statuses. unseen says what else the user may not read.
func (s *statusReport) describe(ctx context.Context, client *cluster.Client) (tenants []inspect.Tenant, unseen []error, err error) {
	all, asMember, err := s.read(ctx, client)
	if all, tenants = s.filter(all), []inspect.Tenant{}; err != nil || len(all) == 0 {
		return tenants, nil, err
	}

	var around inspect.Surroundings
	var quotas map[string][]*corev1.ResourceQuota
	var noSetup, noSources, noQuotas error
	var reads sync.WaitGroup
	reads.Go(func() { quotas, noQuotas = client.Quotas(ctx, s.names...) })
	if !asMember {
		reads.Go(func() { around.Setup, noSetup = client.Setup(ctx, s.overrides) })
		reads.Go(func() { around.Sources, noSources = client.Sources(ctx, s.names...) })
		reads.Go(func() { around.Inventory = client.Inventory(ctx, s.names...) })
	}
	reads.Wait()
	for _, part := range []struct {
		what string
		err  error
	}{{"objects", noSetup}, {"guardrails", noSources}, {"quotas", noQuotas}} {
		if apierrors.IsForbidden(part.err) {
			unseen = append(unseen, fmt.Errorf("%s are not shown, since you may not read them", part.what))
		} else if part.err != nil {
			unseen = append(unseen, fmt.Errorf("%s are not shown: %w", part.what, part.err))
		}
	}

	for _, stored := range all {
		tenant := inspect.Describe(stored, around)
		tenant.Quota = usage.Of(quotas[stored.Name])
		if around.Sources != nil {
			tenant.Guardrails = inspect.GuardrailsOf(stored, around.Sources)
		}
		tenants = append(tenants, tenant)
	}
	return tenants, unseen, nil
}

func (s *statusReport) print(tenants []inspect.Tenant) {
	for i, tenant := range tenants {
		switch {
		case s.expand || len(s.names) > 0:
			if i > 0 {
				fmt.Fprintln(s.Out)
			}
			tenantTree(tenant).print(s.Out, "", "")
			s.printDetails(tenant)
		case tenant.Healthy:
			// A warning that leaves a tenant healthy is often the same for all, so only its name is given.
			line := tenantLine(tenant)
			for _, hazard := range tenant.Hazards {
				line += " " + signWarning + " " + hazard.Reason
			}
			printLine(s.Out, "%s", line)
		default:
			tenantTree(tenant).pruned().print(s.Out, "", "")
		}
	}
}

func (s *statusReport) printDetails(tenant inspect.Tenant) {
	line := func(heading string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			printLine(s.Out, "%s: %s", heading, text)
		}
	}
	line("Team", tenant.Team)
	line("Profile", tenant.Profile)
	if routes := tenant.Routes; routes != nil {
		entries := slices.Concat(routes.Hosts, routes.PathPrefixes)
		if ptr.Deref(routes.Anywhere, false) {
			entries = append(entries, "anywhere")
		}
		line("Routes", entries...)
		line("URL", tenant.URL)
	}
	var rows [][]string
	for _, r := range tenant.Quota {
		rows = append(rows, []string{r.Name, usedOf(r)})
	}
	if len(rows) > 0 {
		printLine(s.Out, "Quota in use:")
		printTable(s.Out, "  ", rows)
	}
	if tenant.Guardrails == nil {
		return
	}
	if tenant.Guardrails.InForce {
		printLine(s.Out, "Guardrails in force:")
	} else {
		printLine(s.Out, "Guardrails asked for, and not all in force:")
	}
	rows = nil
	for _, guardrail := range tenant.Guardrails.Entries {
		rows = append(rows, []string{guardrail.Path, guardrail.Value, "from " + guardrail.From})
	}
	printTable(s.Out, "  ", rows)
}
