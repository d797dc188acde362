package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Severity says how bad a finding is.
type Severity string

// The severities. Only a Problem fails the examination.
const (
	OK      Severity = "OK"
	Warning Severity = "Warning"
	Problem Severity = "Problem"
)

// Finding is one result of a check.
type Finding struct {
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
}

// Report is the result of an examination, in the order of the checks.
type Report struct {
	Problems int       `json:"problems"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

// exam holds what the checks share, and collects their findings.
type exam struct {
	client     *cluster.Client
	setup      *cluster.Setup
	inventory  *cluster.Inventory
	sources    *cluster.Sources
	namespaces map[string]*corev1.Namespace
	tenants    []*v1alpha1.TenantNamespace
	byName     map[string]*v1alpha1.TenantNamespace
	// installed is false where the CRD is missing.
	installed bool
	// fissionDown is true once the check of Fission has found a component with no available pod.
	fissionDown bool

	check  string
	report Report
}

// Examine runs every check. A check that cannot finish is a Problem: nothing passes unseen.
func Examine(ctx context.Context, client *cluster.Client, overrides cluster.Overrides) (Report, error) {
	e := &exam{client: client}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		e.tenants, err = client.Tenants(ctx)
		if e.installed = err == nil; errors.Is(err, cluster.ErrNotInstalled) {
			return nil
		}
		return err
	})
	reads.Go(func() (err error) { e.setup, err = client.Setup(ctx, overrides); return err })
	reads.Go(func() (err error) { e.sources, err = client.Sources(ctx); return err })
	e.inventory = client.Inventory(ctx)
	if err := reads.Wait(); err != nil {
		return Report{}, err
	}
	e.byName, e.namespaces = cluster.ByName(e.tenants), e.sources.Namespaces

	for _, check := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"installation", e.checkInstallation},
		{"fission", e.checkFission},
		{"tenants", e.checkTenants},
		{"access", e.checkAccess},
		{"secrets", e.checkPullSecrets},
		{"routes", e.checkRoutes},
		{"boundary", e.checkBoundary},
		{"orphans", e.checkOrphans},
	} {
		e.check = check.name
		if err := check.run(ctx); err != nil {
			e.add(Problem, "", "The check could not finish: %v", err)
		}
	}
	return e.report, ctx.Err()
}

func (e *exam) add(severity Severity, fix, format string, args ...any) {
	e.report.Findings = append(e.report.Findings, Finding{e.check, severity, fmt.Sprintf(format, args...), fix})
	switch severity {
	case Problem:
		e.report.Problems++
	case Warning:
		e.report.Warnings++
	}
}

// passUnlessFound adds an OK finding where the current check has no other.
func (e *exam) passUnlessFound(format string, args ...any) {
	if !slices.ContainsFunc(e.report.Findings, func(f Finding) bool { return f.Check == e.check }) {
		e.add(OK, "", format, args...)
	}
}

// served says whether Fission was told to serve a namespace.
func (e *exam) served(namespace string) bool {
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	return e.inventory.Standing(tenant, e.namespaces[namespace], e.setup.Fission).Served()
}

// living says whether a namespace exists, and is not being deleted.
func (e *exam) living(namespace string) bool {
	return e.namespaces[namespace] != nil && e.namespaces[namespace].DeletionTimestamp == nil
}
