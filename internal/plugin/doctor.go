package plugin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/doctor"
)

var severitySigns = map[doctor.Severity]string{doctor.OK: signGood, doctor.Warning: signWarning, doctor.Problem: signBad}

func (a *app) doctorCommand() *cobra.Command {
	return a.command(&cobra.Command{
		Use:   "doctor",
		Short: "Examine the installation, Fission and every tenant",
		Long: `Check the installation, Fission's health and setup, every tenant's real access and
pull Secrets, routes that clash across tenants, what breaks the boundary between tenants, and objects that belong to no tenant.
It changes nothing. The exit code is 3 on a problem; warnings leave it 0.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, a.examine)
}

func (a *app) examine(ctx context.Context, client *cluster.Client) error {
	stop := a.reading(client)
	report, err := doctor.Examine(ctx, client, a.overrides)
	stop()
	if err != nil {
		return err
	}
	if a.format == "" {
		a.printFindings(report.Findings)
	} else if err := a.encode(report); err != nil {
		return err
	}
	if report.Problems > 0 {
		return unwellError{fmt.Errorf("found %s and %s", count(report.Problems, "problem"), count(report.Warnings, "warning"))}
	}
	a.say("No problems, %s.", count(report.Warnings, "warning"))
	return nil
}

func (a *app) printFindings(findings []doctor.Finding) {
	for i, finding := range findings {
		if i == 0 || findings[i-1].Check != finding.Check {
			printLine(a.Out, "%s", finding.Check)
		}
		printLine(a.Out, "  %s %s", severitySigns[finding.Severity], finding.Message)
		if finding.Fix != "" {
			printLine(a.Out, "    Fix: %s", finding.Fix)
		}
	}
}
