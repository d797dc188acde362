package plugin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/change"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/progress"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// preview is one run of the command.
type preview struct {
	*app
	waiting
	branch              change.Branch
	namespace, lifetime string
	delete              bool
}

// longestBranch is the longest name that a file system gives a branch.
const longestBranch = 1024

func (a *app) previewCommand() *cobra.Command {
	p := &preview{app: a}
	command := &cobra.Command{
		Use:   "preview BRANCH",
		Short: "Get a short-lived tenant for a branch",
		Long: `Give a branch its preview, and wait until that is Ready. Each run renews the preview, or makes
it again after its end. Standard output has the preview's namespace and nothing else.
When the preview expires or is deleted, that namespace is deleted.`,
		Example: `  NAMESPACE=$(kubectl tenancy preview feature/JIRA-123_fix -n pay-dev --lifetime 24h)
  kubectl tenancy preview feature/JIRA-123_fix -n pay-dev --delete`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Args = cobra.MatchAll(p.addWaitFlags(command), func(_ *cobra.Command, args []string) error {
		if len(args) == 1 {
			p.branch.Name = previews.Branch(args[0])
		}
		switch given := command.Flags().Changed("lifetime"); {
		case p.branch.Name == "":
			return errors.New("name one branch, such as feature/login")
		case len(p.branch.Name) > longestBranch || !utf8.ValidString(p.branch.Name):
			return fmt.Errorf("the name of a branch must be UTF-8 of at most %d bytes", longestBranch)
		case p.delete && (given || p.format != ""):
			return errors.New("--delete takes neither --lifetime nor --output")
		default:
			return checkLifetime(given, p.lifetime)
		}
	})
	command.Flags().VarP(nameValue{&p.namespace}, "namespace", "n", "The tenant that holds the claim. Unset: the namespace of your context")
	command.Flags().StringVar(&p.lifetime, "lifetime", "", "How long after each run the preview expires, such as 24h. Unset: as before, or the most that the team allows")
	command.Flags().BoolVar(&p.delete, "delete", false, "End the branch's preview, if it has one")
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
	p.branch.Claims = client.Tenancy.TenantClaims(p.namespace)
	existing, err := p.branch.Existing(ctx)
	if err != nil {
		return err
	}
	if p.delete {
		return p.end(ctx, existing)
	}
	claim, err := p.claim(ctx, existing)
	if err != nil {
		return err
	}

	if p.wait {
		printLine(p.ErrOut, "%s: %s %s", p.branch.Name, signGood, meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady).Message)
		if claim.Status.URL != "" {
			printLine(p.ErrOut, "%s: %s", p.branch.Name, claim.Status.URL)
		}
		if expires := claim.Status.ExpiresAt; expires != nil {
			printLine(p.ErrOut, "%s: expires at %s", p.branch.Name, expires.UTC().Format(time.RFC3339))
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

// claim renews the branch's claim, or makes one under the first of its names that the controller accepts.
func (p *preview) claim(ctx context.Context, existing []*v1alpha1.TenantClaim) (*v1alpha1.TenantClaim, error) {
	limited, cancel := p.limit(ctx)
	defer cancel()
	names := previews.ClaimNames(p.branch.Name)
	if len(existing) > 0 {
		last := existing[len(existing)-1]
		if names = names[slices.Index(names, last.Name):]; change.Spent(last) {
			if err := p.remove(limited, last, true); err != nil {
				return nil, err
			}
		}
	}
	for ; ; names = names[1:] {
		claim, action, err := p.branch.Renew(ctx, names[0], v1alpha1.Duration(p.lifetime))
		if err != nil {
			return nil, err
		}
		printLine(p.ErrOut, "%s: claim %s in %s", p.branch.Name, action, p.namespace)
		if !p.wait {
			return claim, nil
		}
		claim, missed, err := progress.FollowClaim(limited, p.branch.Claims, claim)
		switch {
		case err != nil || missed == nil:
			return claim, err
		case !change.NameRefused(claim) || len(names) == 1 || claim.Annotations[v1alpha1.AnnotationBranch] == "":
			return nil, unwellError{missed}
		}
		printLine(p.ErrOut, "%s: the name %s is taken or too long", p.branch.Name, claim.Name)
		if err := p.branch.Delete(ctx, claim); err != nil {
			return nil, err
		}
	}
}

// end succeeds where the branch has no preview, so that a pipeline can always run it.
func (p *preview) end(ctx context.Context, existing []*v1alpha1.TenantClaim) error {
	ctx, cancel := p.limit(ctx)
	defer cancel()
	if len(existing) == 0 {
		printLine(p.ErrOut, "%s: no claim in %s", p.branch.Name, p.namespace)
	}
	for _, claim := range existing {
		if err := p.remove(ctx, claim, p.wait); err != nil {
			return err
		}
		printLine(p.ErrOut, "%s: claim deleted in %s", p.branch.Name, p.namespace)
	}
	return nil
}

func (p *preview) remove(ctx context.Context, claim *v1alpha1.TenantClaim, wait bool) error {
	if err := p.branch.Delete(ctx, claim); err != nil || !wait {
		return err
	}
	missed, err := progress.AwaitDeletion(ctx, p.branch.Claims, claim)
	if missed != nil {
		return unwellError{missed}
	}
	return err
}
