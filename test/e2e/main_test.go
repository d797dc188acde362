package e2e

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	// patience is the longest wait for anything. It allows for the pull of an image.
	patience = 3 * time.Minute
	// callTimeout is the longest wait for one HTTP call, a cold start included.
	callTimeout = 30 * time.Second
	// stopTime is how soon the routes of a tenant that stops must answer 404.
	stopTime = 2 * time.Second
)

var (
	runtimeImage   = os.Getenv("E2E_RUNTIME_IMAGE")
	builderImage   = os.Getenv("E2E_BUILDER_IMAGE")
	containerImage = os.Getenv("E2E_CONTAINER_IMAGE")
	containerPort  = cmp.Or(os.Getenv("E2E_CONTAINER_PORT"), "8888")
	fissionChart   = cmp.Or(os.Getenv("E2E_FISSION_CHART"), publishedChart)
	helmArgs       = os.Getenv("E2E_HELM_ARGS")
	allowTenants   = os.Getenv("E2E_ALLOW_TENANTS") == "true"

	controllerNamespace = cmp.Or(os.Getenv("E2E_CONTROLLER_NAMESPACE"), "fission-tenancy")

	// The fission CLI reads this variable too.
	fissionNamespace = cmp.Or(os.Getenv("FISSION_NAMESPACE"), "fission")
)

func TestMain(m *testing.M) {
	cluster := flag.Bool("cluster", false, "run the tests in the cluster that KUBECONFIG names")
	flag.Parse()
	if !*cluster {
		fmt.Println("These tests need a cluster with Fission. Run them with `make e2e`.")
		return
	}
	if err := checkSetup(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\nSee docs/contributing/development.md.\n", err)
		os.Exit(1)
	}
	m.Run()
}

// checkSetup keeps the suite from starting where it could not finish, or could disturb somebody.
func checkSetup() (err error) {
	for _, name := range []string{"E2E_ROUTER_URL", "E2E_RUNTIME_IMAGE", "E2E_BUILDER_IMAGE", "E2E_CONTAINER_IMAGE"} {
		if os.Getenv(name) == "" {
			err = errors.Join(err, fmt.Errorf("set %s", name))
		}
	}
	for _, program := range []string{"kubectl", "helm", "fission"} {
		_, missing := exec.LookPath(program)
		err = errors.Join(err, missing)
	}
	if err == nil && os.Getenv("E2E_INSTALL") == "true" {
		err = installByTheTutorial()
	}
	if err != nil {
		return err
	}
	tenants, err := admin.try("", "kubectl", "get", "tenantnamespaces", "--output=name")
	if err != nil {
		return fmt.Errorf("cannot list the tenants; is the controller installed? %w", err)
	}
	if count := len(strings.Fields(tenants)); count > 0 && !allowTenants {
		return fmt.Errorf("the cluster has %d tenants, and the suite can restart Fission; to run it anyway, set E2E_ALLOW_TENANTS=true", count)
	}
	if _, _, err := request("/router-healthz", ""); err != nil {
		return fmt.Errorf("no router answers at E2E_ROUTER_URL: %w", err)
	}
	return nil
}

// eventually waits until check returns nil.
func eventually(t *testing.T, what string, check func() error) {
	t.Helper()
	testenv.EventuallyWithin(t, patience, what, check)
}
