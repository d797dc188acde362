package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/access"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// accessOutput is what --output prints for access.
type accessOutput struct {
	Grants []access.Grant `json:"grants"`
}

func (a *app) accessCommand() *cobra.Command {
	var users, groups []string
	command := &cobra.Command{
		Use:   "access [NAME...]",
		Short: "Show who holds which role in which tenant, and from where",
		Long: `List the Owners, Developers and Viewers of tenants, and whoever is bound to another role
there, with the TenantNamespace, team, profile or RoleBinding that gives each role.
Kubernetes does not store who is in a
group: to see all of one person's roles, give their groups too.`,
		Example: `  kubectl tenancy access team-a
  kubectl tenancy access --user ada@example.com --group pay-developers`,
	}
	s := a.selects(command)
	// Names may hold commas, as those from LDAP do, so each takes a flag of its own. This --user hides kubeconfig's.
	command.Flags().StringArrayVar(&users, "user", nil, "Only the roles of this user, or of system:serviceaccount:NAMESPACE:NAME. Repeat it for several")
	command.Flags().StringArrayVar(&groups, "group", nil, "Only the roles of this group. Repeat it for several")
	command.Args = cobra.MatchAll(command.Args, func(*cobra.Command, []string) error {
		if slices.Contains(users, "") || slices.Contains(groups, "") {
			return errors.New("--user and --group need a name")
		}
		return nil
	})
	return a.command(command, func(ctx context.Context, client *cluster.Client) error {
		grants, err := a.readGrants(ctx, client, s)
		if err != nil {
			return err
		}
		if len(users)+len(groups) > 0 {
			grants = slices.DeleteFunc(grants, func(grant access.Grant) bool { return !grant.Reaches(users, groups) })
		}
		if a.format != "" {
			return a.encode(accessOutput{grants})
		}
		a.printGrants(grants)
		return nil
	})
}

func (a *app) readGrants(ctx context.Context, client *cluster.Client, s *selection) ([]access.Grant, error) {
	defer a.reading(client)()
	tenants, err := client.Tenants(ctx, s.names...)
	if err != nil {
		return nil, err
	}
	var sources *cluster.Sources
	var bindings map[string][]*rbacv1.RoleBinding
	var reads errgroup.Group
	reads.Go(func() (err error) { sources, err = client.Sources(ctx, s.names...); return err })
	reads.Go(func() (err error) { bindings, err = client.Bindings(ctx, s.names...); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	grants := []access.Grant{}
	for _, tenant := range s.filter(tenants) {
		grants = append(grants, access.Of(tenant, sources, bindings[tenant.Name])...)
	}
	return grants, nil
}

func (a *app) printGrants(grants []access.Grant) {
	if len(grants) == 0 {
		printLine(a.ErrOut, "No role in a tenant matches. ClusterRoleBindings are not shown.")
		return
	}
	rows := [][]string{{"TENANT", "ROLE", "KIND", "NAME", "FROM"}}
	for _, grant := range grants {
		from := strings.Join(grant.From, ", ")
		if !grant.Bound {
			from += " (not bound; see status)"
		}
		rows = append(rows, []string{grant.Tenant, string(grant.Role), string(grant.Kind), grant.Subject(), from})
	}
	printTable(a.Out, "", rows)
}
