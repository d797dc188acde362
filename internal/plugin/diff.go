package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/forecast"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// differ is one run of the command.
type differ struct {
	*app
	files             resource.FilenameOptions
	namespace         string
	manager           string
	serverSide, prune bool
	selector          labels.Selector
}

func (a *app) diffCommand() *cobra.Command {
	d := &differ{app: a}
	var selector string
	command := &cobra.Command{
		Use:   "diff -f FILE",
		Short: "Show what applying manifests would do to the tenants",
		Long: `Say which tenants a TenantProfile, TenantTeam or TenantNamespace would change, how, and
which would fail for what reason. It stores nothing. As with kubectl diff, the exit code
is 0 for no difference and 1 for differences. It is 2 for an error, or a verdict that cannot be known.`,
		Example: `  kubectl tenancy diff -f profiles.yaml
  kubectl tenancy diff -f tenants --prune -l example.com/repository=tenants
  helm template tenants ./tenants | kubectl tenancy diff -f -`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(_ *cobra.Command, args []string) (err error) {
			switch d.selector, err = labels.Parse(selector); {
			case len(args) > 0:
				return fmt.Errorf("put -f before each file, as in -f %s", args[0])
			case len(d.files.Filenames) == 0 && d.files.Kustomize == "":
				return errors.New("give the manifests with -f FILE, -f - or -k FOLDER")
			case err != nil:
				return fmt.Errorf("invalid --selector: %w", err)
			case d.prune && d.selector.Empty():
				return errors.New("--prune needs -l, to say which objects these files stand for")
			case d.serverSide:
				d.manager = cmp.Or(d.manager, forecast.ServerSide)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringSliceVarP(&d.files.Filenames, "filename", "f", nil, "A file or folder of manifests, or - for standard input")
	flags.BoolVarP(&d.files.Recursive, "recursive", "R", false, "Read the folders inside a folder too")
	flags.StringVarP(&d.files.Kustomize, "kustomize", "k", "", "A folder with a kustomization")
	flags.VarP(nameValue{&d.namespace}, "namespace", "n", "The namespace of objects that name none")
	flags.StringVarP(&selector, "selector", "l", "", "Only the objects with these labels")
	flags.BoolVar(&d.prune, "prune", false, "Also delete the applied objects that -l selects, and that the files lack")
	flags.StringVar(&d.manager, "field-manager", "", "Who applies the files, such as helm or kustomize-controller. Unset: whoever applied each object before")
	flags.BoolVar(&d.serverSide, "server-side", false, "Apply as kubectl apply --server-side --force-conflicts does")
	return a.command(command, d.run)
}

func (d *differ) run(ctx context.Context, client *cluster.Client) error {
	manifests, skipped, err := forecast.Read(&d.files, d.namespace)
	if len(skipped) > 0 {
		var names []string
		for _, manifest := range skipped {
			names = append(names, manifest.String())
		}
		d.warn("only tenants, profiles and teams are compared, and not %s.", status.Names(names))
	}
	if manifests = forecast.Select(manifests, d.selector); err == nil && !d.prune && !forecast.HasTenancy(manifests) {
		err = forecast.ErrNoInput
	}
	if err != nil {
		return err
	}
	result, err := d.foresee(ctx, client, manifests)
	if err != nil {
		return err
	}

	for _, warning := range result.Warnings {
		d.warn("%s", warning)
	}
	if d.format == "" {
		d.printForecast(result)
	} else if err := d.encode(result); err != nil {
		return err
	}
	var unknown []string
	for _, effect := range result.Tenants {
		if isUnknown(effect) {
			unknown = append(unknown, effect.Name)
		}
	}
	switch {
	case len(unknown) > 0:
		return fmt.Errorf("what would become of %s cannot be known", status.Names(unknown))
	case len(result.Objects)+len(result.Tenants) > 0:
		return errDiffers
	}
	return nil
}

func isUnknown(effect forecast.Effect) bool {
	return effect.Failure != nil && effect.Failure.Reason == forecast.ReasonUnknown
}

func (d *differ) foresee(ctx context.Context, client *cluster.Client, manifests []forecast.Manifest) (result forecast.Forecast, err error) {
	defer d.reading(client)()
	world, err := forecast.Observe(ctx, client, d.overrides)
	if err != nil {
		return result, err
	}
	edits, err := forecast.Edits(ctx, client, world, manifests, d.manager)
	if d.prune {
		prunes, refused := forecast.Prunes(ctx, client, world, manifests, d.selector)
		edits, err = append(edits, prunes...), errors.Join(err, refused)
	}
	if err != nil {
		return result, err
	}
	result, err = forecast.Compare(ctx, client, world, edits)
	if slices.ContainsFunc(edits, func(edit forecast.Edit) bool { return edit.Unchecked }) {
		result.Warnings = append(result.Warnings, "you may not apply these manifests, so the API server has not checked them.")
	}
	return result, err
}

// printForecast tells once what many tenants have in common. It prints nothing where nothing differs, as kubectl diff does.
func (a *app) printForecast(result forecast.Forecast) {
	if len(result.Objects)+len(result.Tenants) == 0 {
		return
	}
	for _, object := range result.Objects {
		verb := "updated"
		if object.New {
			verb = "created"
		} else if object.Pruned {
			verb = "deleted"
		}
		a.say("%s/%s would be %s", object.Kind, object.Name, verb)
		own := slices.IndexFunc(result.Tenants, func(effect forecast.Effect) bool { return effect.Name == object.Name })
		for _, change := range object.Changes {
			// What a TenantNamespace changes for its own tenant follows below.
			if object.Kind != forecast.KindTenant || own < 0 || !slices.Contains(result.Tenants[own].Changes, change) {
				a.say("  %s", change)
			}
		}
	}

	var stories []string
	tenantsOf, failing := map[string][]string{}, 0
	for _, effect := range result.Tenants {
		// The lines are escaped, so a line break can stand only between two.
		story := strings.Join(append([]string{outcomeOf(effect)}, effectLines(effect)...), "\n")
		if tenantsOf[story] == nil {
			stories = append(stories, story)
		}
		if tenantsOf[story] = append(tenantsOf[story], effect.Name); effect.Failure != nil && !isUnknown(effect) {
			failing++
		}
	}
	for _, story := range stories {
		lines := strings.Split(story, "\n")
		a.say("")
		for _, line := range wrap(count(len(tenantsOf[story]), "tenant")+" would "+lines[0]+":", tenantsOf[story]) {
			a.say("%s", line)
		}
		for _, line := range lines[1:] {
			a.say("  %s", line)
		}
	}
	a.say("")
	a.say("%s affected, %d would fail.", count(len(result.Tenants), "tenant"), failing)
}

func outcomeOf(effect forecast.Effect) string {
	switch {
	case isUnknown(effect):
		return "perhaps fail"
	case effect.Failure != nil && effect.FailureBefore != nil:
		return "still fail"
	case effect.Failure != nil:
		return "fail"
	case effect.FailureBefore != nil:
		return "no longer fail with " + effect.FailureBefore.Reason
	default:
		return "change"
	}
}

// effectLines are escaped already.
func effectLines(effect forecast.Effect) []string {
	var lines []string
	for _, change := range effect.Changes {
		lines = append(lines, escape(change.String()))
	}
	for _, note := range effect.Notes {
		lines = append(lines, signWarning+" "+escape(note))
	}
	if failure := effect.Failure; failure != nil {
		lines = append(lines, signBad+" "+failure.Reason+": "+escape(failure.Message))
	}
	return lines
}
