package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// archive is one line of the output of kubectl tenancy archives.
type archive struct {
	Tenant  string `json:"tenant"`
	ID      string `json:"id"`
	Deleted bool   `json:"deleted,omitempty"`
}

func (a *app) archivesCommand() *cobra.Command {
	var names []string
	var remove bool
	command := &cobra.Command{
		Use:   "archives NAME...",
		Short: "List the stored archives that no Package uses, or delete them",
		Long: `List the archives that tenants have in Fission's storage, and that none of their Packages
uses. Each upload and each build leaves one, since Fission's own pruner is off. A tenant that
is offboarded, or whose namespace is gone, can be named too.

An upload is unused until its Package is written, so do not delete while somebody deploys.`,
		Example: `  kubectl tenancy archives pay-dev pay-prod
  kubectl tenancy archives pay-dev --delete`,
		Args:              readNames(&names, true),
		ValidArgsFunction: a.complete(namesOf("tenantnamespaces")),
	}
	command.Flags().BoolVar(&remove, "delete", false, "Delete them")
	return a.command(command, func(ctx context.Context, client *cluster.Client) error {
		setup, err := client.Setup(ctx, a.overrides)
		if err != nil {
			return err
		}
		found := []archive{}
		var errs []error
		for _, name := range names {
			unused, err := sweep(ctx, client, setup, name, remove)
			if found = append(found, unused...); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
		return errors.Join(append(errs, a.printArchives(found, len(errs) == 0))...)
	})
}

// sweep returns a tenant's unused archives, and deletes them if it is to.
func sweep(ctx context.Context, client *cluster.Client, setup *cluster.Setup, tenant string, remove bool) (unused []archive, err error) {
	store, err := client.Archives(ctx, setup.Fission, tenant)
	if err != nil {
		return nil, err
	}
	ids, err := store.List(ctx)
	if err != nil {
		return nil, err
	}
	// These are read after the archives, so that a Package which is written meanwhile counts.
	packages, err := client.Packages(ctx, tenant)
	if err != nil {
		return nil, err
	}
	for name, pkg := range packages {
		if remove && pkg.Status.BuildStatus == fission.BuildRunning {
			return nil, fmt.Errorf("nothing is deleted while Package %s is being built, since it has yet to name what the build stores", name)
		}
		ids = slices.DeleteFunc(ids, pkg.Uses)
	}
	for _, id := range ids {
		if remove {
			if err := store.Delete(ctx, id); err != nil {
				return unused, err
			}
		}
		unused = append(unused, archive{tenant, id, remove})
	}
	return unused, nil
}

func (a *app) printArchives(found []archive, complete bool) error {
	if a.format != "" {
		return a.encode(found)
	}
	rows := [][]string{{"TENANT", "ARCHIVE", "STATE"}}
	for _, one := range found {
		rows = append(rows, []string{one.Tenant, one.ID, map[bool]string{false: "unused", true: "deleted"}[one.Deleted]})
	}
	if len(found) > 0 {
		printTable(a.Out, "", rows)
	} else if complete {
		printLine(a.ErrOut, "No stored archive is unused.")
	}
	return nil
}
