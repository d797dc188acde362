package plugin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/change"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/progress"
)

// preview is one run of the command.
type preview struct {
	*app
	waiting
	name, namespace, lifetime string
}

func (a *app) previewCommand() *cobra.Command {
	p := &preview{app: a}
	command := &cobra.Command{
		Use:   "preview NAME",
		Short: "Claim a short-lived tenant for your team",
		Long: `Create a TenantClaim in one of your team's tenants, or set the lifetime of an existing
one, and wait until its preview is Ready. Standard output has the preview's namespace
and nothing else. When the claim expires or is deleted, that namespace is deleted.`,
		Example: `  NAMESPACE=$(kubectl tenancy preview pr-7 -n pay-dev --lifetime 24h)
  kubectl delete tenantclaim pr-7 -n pay-dev`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Args = cobra.MatchAll(p.addWaitFlags(command), func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one preview, such as pr-7")
		}
		if err := (nameValue{&p.name}).Set(args[0]); err != nil {
			return fmt.Errorf("%q cannot name a preview: %w", args[0], err)
		}
		return checkLifetime(command.Flags().Changed("lifetime"), p.lifetime)
	})
	command.Flags().VarP(nameValue{&p.namespace}, "namespace", "n", "The tenant that holds the claim. Unset: the namespace of your context")
	command.Flags().StringVar(&p.lifetime, "lifetime", "", "How long after its creation the claim expires, such as 24h. Unset: the most that the team allows")
	return a.command(command, p.run)
}

var inDays = regexp.MustCompile(`^([0-9]{1,4})d$`)

func checkLifetime(given bool, lifetime string) error {
	if days := inDays.FindStringSubmatch(lifetime); days != nil {
		n, _ := strconv.Atoi(days[1]) // The pattern admits only digits.
		return fmt.Errorf("invalid --lifetime %s: write days as hours, here %dh", lifetime, 24*n)
	}
	if length, err := time.ParseDuration(lifetime); given && (err != nil || length <= 0) {
		return fmt.Errorf("invalid --lifetime %q: use a time above zero, such as 90m or 24h", lifetime)
	}
	return nil
}

func (p *preview) run(ctx context.Context, client *cluster.Client) (err error) {
	if p.namespace == "" {
		if p.namespace, _, err = p.kubeconfig.ToRawKubeConfigLoader().Namespace(); err != nil {
			return err
		}
	}
	claims := client.Tenancy.TenantClaims(p.namespace)
	claim, action, err := change.Claim(ctx, claims, p.name, v1alpha1.Duration(p.lifetime))
	if err != nil {
		return err
	}
	printLine(p.ErrOut, "%s: claim %s in %s", p.name, action, p.namespace)

	if p.wait {
		ctx, cancel := p.limit(ctx)
		defer cancel()
		var missed error
		if claim, missed, err = progress.FollowClaim(ctx, claims, claim); err != nil {
			return err
		} else if missed != nil {
			return unwellError{missed}
		}
		ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady)
		printLine(p.ErrOut, "%s: %s %s", p.name, signGood, ready.Message)
		if expires := claim.Status.ExpiresAt; expires != nil {
			printLine(p.ErrOut, "%s: expires at %s", p.name, expires.UTC().Format(time.RFC3339))
		}
	}
	if p.format != "" {
		claim.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TenantClaim"))
		claim.ManagedFields = nil
		return p.encode(claim)
	}
	if claim.Status.Namespace != "" {
		printLine(p.Out, "%s", claim.Status.Namespace)
	}
	return nil
}
