package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const publishedChart = "fission-charts/fission-all"

// tenant is a tenant of the suite's, and the user who works in it.
type tenant struct {
	name string
	user user
}

// newTenant applies a TenantNamespace whose spec is one line of YAML, and waits until it is Active.
// When the test ends, the tenant and its namespace are deleted.
func newTenant(t *testing.T, purpose, spec string) tenant {
	t.Helper()
	n := tenant{name: "e2e-" + purpose + "-" + rand.String(4)}
	admin.apply(t, fmt.Sprintf("{apiVersion: %s, kind: TenantNamespace, metadata: {name: %s}, spec: %s}", v1alpha1.SchemeGroupVersion, n.name, spec))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(admin.kubectl(t, "get", "pods,deployments,events", "--namespace", n.name))
		}
		// A static Fission must stop listing a namespace before that is deleted.
		n.setState(t, v1alpha1.StateOffboarded)
		n.awaitPhase(t, v1alpha1.PhaseRemoved)
		admin.kubectl(t, "delete", "tenantnamespace/"+n.name, "namespace/"+n.name, "--ignore-not-found", "--timeout="+patience.String())
	})
	n.awaitPhase(t, v1alpha1.PhaseActive)
	return n
}

// as returns the tenant with another user working in it.
func (n tenant) as(u user) tenant { return tenant{name: n.name, user: u} }

func (n tenant) status(t *testing.T) (status v1alpha1.TenantNamespaceStatus, current bool) {
	t.Helper()
	object := get[v1alpha1.TenantNamespace](t, "tenantnamespace", n.name)
	return object.Status, object.Status.ObservedGeneration == object.Generation
}

// static says whether Fission is in static mode.
func (n tenant) static(t *testing.T) bool {
	t.Helper()
	status, _ := n.status(t)
	return status.FissionMode == v1alpha1.FissionModeStatic
}

func (n tenant) setState(t *testing.T, state v1alpha1.State) {
	t.Helper()
	admin.kubectl(t, "patch", "tenantnamespace", n.name, "--type=merge", "--patch", fmt.Sprintf(`{"spec":{"state":%q}}`, state))
}

// awaitPhase waits for a phase. Where the status asks for a change of Fission's static list, it runs the command given there.
func (n tenant) awaitPhase(t *testing.T, phase v1alpha1.Phase) {
	t.Helper()
	eventually(t, fmt.Sprintf("%s to be %s", n.name, phase), func() error {
		status, current := n.status(t)
		if current && status.Phase == phase {
			return nil
		}
		if at := strings.Index(status.Message, "helm upgrade "); current && at >= 0 && strings.Contains(status.Message, "additionalFissionNamespaces") {
			upgradeFission(t, status.Message[at:])
		}
		return fmt.Errorf("it is %s (%s): %s", status.Phase, status.Reason, status.Message)
	})
}

func upgradeFission(t *testing.T, command string) {
	t.Helper()
	t.Log(command)
	admin.run(t, "", "sh", "-c", strings.Replace(command, publishedChart, fissionChart, 1)+" "+helmArgs)
	// Every upgrade renews the webhook's certificate, which a running pod sees only a minute later.
	admin.kubectl(t, "rollout", "restart", "deployment/webhook", "--namespace", fissionNamespace)
	admin.kubectl(t, "rollout", "status", "deployment", "--namespace", fissionNamespace, "--timeout="+patience.String())
}

// kubectl runs kubectl in the tenant's namespace.
func (n tenant) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return n.user.kubectl(t, append(args, "--namespace", n.name)...)
}

// fission runs the fission CLI in the tenant's namespace.
func (n tenant) fission(t *testing.T, args ...string) string {
	t.Helper()
	return n.user.run(t, "", "fission", append(args, "--namespace", n.name)...)
}

// path is where the router serves one of the tenant's functions.
func (n tenant) path(function string) string { return "/" + n.name + "/" + function }

// createEnvironment makes the Environment shell, whose functions are shell scripts.
func (n tenant) createEnvironment(t *testing.T, flags ...string) {
	t.Helper()
	n.fission(t, append([]string{"environment", "create", "--name=shell", "--image", runtimeImage, "--version=3", "--poolsize=1", "--graceperiod=1"}, flags...)...)
}

// createFunction makes a function of a shell script, with a route for GET, and returns its path.
func (n tenant) createFunction(t *testing.T, name, commands string, flags ...string) string {
	t.Helper()
	n.fission(t, append([]string{"function", "create", "--name", name, "--env=shell", "--code", script(t, commands), "--url", n.path(name)}, flags...)...)
	return n.path(name)
}

func script(t *testing.T, commands string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.sh")
	testenv.Must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o755))
	return path
}

// pods lists the pods that match a label selector and are not being deleted.
func (n tenant) pods(t *testing.T, selector string) []corev1.Pod {
	t.Helper()
	pods := get[corev1.PodList](t, "pods", "--namespace", n.name, "--selector", selector).Items
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// awaitPod waits until a function has a pod, and returns that.
func (n tenant) awaitPod(t *testing.T, function string) (pod corev1.Pod) {
	t.Helper()
	eventually(t, "a pod of function "+function, func() error {
		pods := n.pods(t, "functionName="+function)
		if len(pods) == 0 {
			return errors.New("there is none")
		}
		pod = pods[0]
		return nil
	})
	return pod
}

func (n tenant) awaitNoPods(t *testing.T) {
	t.Helper()
	eventually(t, "the pods of "+n.name+" to stop", func() error {
		if pods := n.pods(t, ""); len(pods) > 0 {
			return fmt.Errorf("%s runs", pods[0].Name)
		}
		return nil
	})
}
