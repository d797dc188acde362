package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/forecast"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func (a *app) diffCommand() *cobra.Command {
	var files resource.FilenameOptions
	command := &cobra.Command{
		Use:   "diff -f FILE",
		Short: "Show what applying manifests would do to the tenants",
		Long: `Say which tenants a TenantProfile, TenantTeam or TenantNamespace would change, how, and
which would fail for what reason. It stores nothing. As with kubectl diff, the exit code
is 0 for no difference, 1 for differences, and 2 for an error.`,
		Example: `  kubectl tenancy diff -f profiles.yaml
  helm template tenants ./tenants | kubectl tenancy diff -f -`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("put -f before each file, as in -f %s", args[0])
			}
			if len(files.Filenames) == 0 && files.Kustomize == "" {
				return errors.New("give the manifests with -f FILE, -f - or -k FOLDER")
			}
			return nil
		},
	}
	command.Flags().StringSliceVarP(&files.Filenames, "filename", "f", nil, "A file or folder of manifests, or - for standard input")
	command.Flags().BoolVarP(&files.Recursive, "recursive", "R", false, "Read the folders inside a folder too")
	command.Flags().StringVarP(&files.Kustomize, "kustomize", "k", "", "A folder with a kustomization")
	return a.command(command, func(ctx context.Context, client *cluster.Client) error {
		manifests, skipped, err := forecast.Read(&files)
		if len(skipped) > 0 {
			var names []string
			for _, manifest := range skipped {
				names = append(names, manifest.String())
			}
			a.warn("only tenants, profiles and teams are compared, and not %s.", status.Names(names))
		}
		if err != nil {
			return err
		}
		result, err := a.foresee(ctx, client, manifests)
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			a.warn("%s", warning)
		}
		if a.format == "" {
			a.printForecast(result)
		} else if err := a.encode(result); err != nil {
			return err
		}
		if len(result.Objects) > 0 {
			return errDiffers
		}
		return nil
	})
}

func (a *app) foresee(ctx context.Context, client *cluster.Client, manifests []forecast.Manifest) (forecast.Forecast, error) {
	defer a.reading(client)()
	world, err := forecast.Observe(ctx, client, a.overrides)
	if err != nil {
		return forecast.Forecast{}, err
	}
	edits, err := forecast.Edits(ctx, client, world, manifests)
	if err != nil {
		return forecast.Forecast{}, err
	}
	result := forecast.Compare(ctx, client, world, edits)
	if slices.ContainsFunc(edits, func(edit forecast.Edit) bool { return edit.Unchecked }) {
		result.Warnings = append(result.Warnings, "you may not apply these manifests, so the API server has not checked them.")
	}
	return result, nil
}

// printForecast tells once what many tenants have in common. It prints nothing where nothing differs, as kubectl diff does.
func (a *app) printForecast(result forecast.Forecast) {
	if len(result.Objects) == 0 {
		return
	}
	for _, object := range result.Objects {
		verb := "updated"
		if object.New {
			verb = "created"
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
		if tenantsOf[story] = append(tenantsOf[story], effect.Name); effect.Failure != nil {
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
