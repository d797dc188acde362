package plugin

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// selection is the tenants that a command is asked about. Its parts narrow one another.
type selection struct {
	names    []string
	selector labels.Selector
	team     string
}

// selects gives a command its arguments and the flags --selector and --team.
func (a *app) selects(command *cobra.Command) *selection {
	s := &selection{selector: labels.Everything()}
	var selector string
	command.Flags().StringVarP(&selector, "selector", "l", "", "Only tenants whose TenantNamespace has these labels, such as env=prod")
	command.Flags().Var(nameValue{&s.team}, "team", "Only tenants of this TenantTeam")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("team", a.complete(namesOf("tenantteams"))))
	command.ValidArgsFunction = a.complete(namesOf("tenantnamespaces"))
	command.Args = cobra.MatchAll(readNames(&s.names, false), func(*cobra.Command, []string) (err error) {
		if s.selector, err = labels.Parse(selector); err != nil {
			return fmt.Errorf("invalid --selector %q: %w", selector, err)
		}
		return nil
	})
	return s
}

// filter returns those of the TenantNamespaces that the flags select. A tenant that
// is on its way from one team to another shows under both.
func (s *selection) filter(tenants []*v1alpha1.TenantNamespace) []*v1alpha1.TenantNamespace {
	return slices.DeleteFunc(slices.Clone(tenants), func(tenant *v1alpha1.TenantNamespace) bool {
		inTeam := s.team == "" || tenant.Spec.Team == s.team || tenant.Status.Team == s.team
		return !inTeam || !s.selector.Matches(labels.Set(tenant.Labels))
	})
}

// nothing says why a command has no tenant to show.
func (s *selection) nothing() string {
	if s.team != "" || !s.selector.Empty() {
		return "No tenant matches."
	}
	return "There are no tenants. kubectl tenancy onboard NAME adds one."
}
