package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	oldImage = "registry.example.com/tenant-controller:v0.1.0"
	newImage = "registry.example.com/tenant-controller:v0.2.0"

	otherFinalizer = "example.com/hold"
)

// tenantAccess is a sample of what each role that tenants are bound to grants in the namespace team.
var tenantAccess = []testenv.Access{
	{User: testenv.ServiceAccountUser("team", "fission-fetcher"), Verb: "get", Resource: "packages.fission.io"},
	{User: testenv.ServiceAccountUser("team", "fission-fetcher"), Verb: "create", Resource: "events"},
	{User: testenv.ServiceAccountUser("team", "fission-builder"), Verb: "get", Resource: "packages.fission.io"},
	{User: testenv.ServiceAccountUser("fission", "fission-executor"), Verb: "create", Resource: "deployments.apps"},
	{User: testenv.ServiceAccountUser("fission", "fission-buildermgr"), Verb: "create", Resource: "deployments.apps"},
	{User: testenv.ServiceAccountUser("fission", "fission-router"), Verb: "list", Resource: "httptriggers.fission.io"},
}

// cluster is a control plane on which a test follows the manual.
type cluster struct {
	*testenv.Env
	t *testing.T
}

func newCluster(t *testing.T) cluster {
	t.Parallel()
	// OpenShift runs this plugin, which asks for more rights than a plain cluster does.
	plane := controlplane.Options{APIServerFlags: []string{"--enable-admission-plugins=OwnerReferencesPermissionEnforcement"}}
	return cluster{testenv.Start(t, testenv.Options{Plane: plane}), t}
}

func TestLifecycleWithHelm(t *testing.T) {
	c := newCluster(t)
	c.installAndUpgrade("Helm")
	c.uninstall("Uninstall with Helm")

	follow(t, c.Env, testenv.Path(), "With Helm")
	c.checkRevoking()
	c.checkHardened()
	c.checkConfined()
}

func TestLifecycleWithKubectl(t *testing.T) {
	c := newCluster(t)
	c.installAndUpgrade("kubectl")
	c.uninstall("Uninstall with kubectl")
	c.checkOwnerReferences()

	// The claim is scenario 95: removing its CRD would wait for the finalizer.
	c.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantClaim, metadata: {name: pr-1, namespace: team, finalizers: ["+v1alpha1.FinalizerPreview+"]}, spec: {lifetime: 1h}}")
	c.DeleteTenant(t, "team")
	c.follow("Free finalizers with no controller running")
	if left := c.Tenant(t, "team").Finalizers; !slices.Equal(left, []string{otherFinalizer}) {
		t.Errorf("the finalizers left are %q, want only %s", left, otherFinalizer)
	}
	testenv.Update(t, c.Tenants(), "team", func(tenant *v1alpha1.TenantNamespace) { tenant.Finalizers = nil })
	c.WaitTenantGone(t, "team")
	c.checkAccess()

	c.follow("Remove everything")
	if left := c.Kubectl(t, "get", "crd,clusterrole,clusterrolebinding,validatingadmissionpolicy,validatingadmissionpolicybinding", "-o=name"); strings.Contains(left, "tenancy") {
		t.Errorf("something of ours is left:\n%s", left)
	}
	c.Kubectl(t, "get", "namespace", "team")
}

// checkOwnerReferences has Fission's components make workloads as they do, blocking the deletion of the owner.
func (c cluster) checkOwnerReferences() {
	t := c.t
	c.ApplyFile(t, "test/install/testdata/crds.yaml")
	c.CreateNamespace(t, "fission", nil)
	c.CreateNamespace(t, "outside", nil)
	ownedBy := func(path, kind string) write {
		return create("Service", path, "spec: {ports: [{port: 80}]}, metadata: {ownerReferences: "+
			"[{apiVersion: fission.io/v1, kind: "+kind+", name: a, uid: a, blockOwnerDeletion: true}]}")
	}
	for name, owner := range map[string]string{"fission-executor": "Function", "fission-buildermgr": "Environment"} {
		c.Kubectl(t, "create", "serviceaccount", name, "--namespace=fission")
		w := newWriter(t, c.Env, c.ServiceAccountConfig(t, "fission", name))
		w.refused("can't set finalizers on", ownedBy("team/a", "TimeTrigger"))
		w.refused("cannot create", ownedBy("outside/a", owner))
		w.eventuallyAllowed(ownedBy("team/a", owner), ownedBy("team/a", "Environment"))
	}
}

func (c cluster) follow(heading string) {
	c.t.Helper()
	follow(c.t, c.Env, testenv.Path(), heading)
}

func (c cluster) installAndUpgrade(tool string) {
	t := c.t
	follow(t, c.Env, olderRelease(t), "With "+tool)
	c.waitPods(oldImage, 2)
	c.Kubectl(t, "wait", "--for=condition=Established", "crd", "--all")
	// No kubelet runs the pods.
	controller := c.StartController(t)
	c.CreateTenant(t, "team")
	c.WaitPhase(t, "team", v1alpha1.PhaseActive)
	controller.Stop()
	testenv.Update(t, c.Tenants(), "team", func(tenant *v1alpha1.TenantNamespace) {
		tenant.Finalizers = slices.Insert(tenant.Finalizers, 0, otherFinalizer)
	})
	before := c.tenantState()

	c.follow("Upgrade with " + tool)
	// No pod ever turns ready here, so both old ones must stay.
	c.waitPods(newImage, 1)
	c.waitPods(oldImage, 2)
	if names := c.Kubectl(t, "get", "crd", "tenantnamespaces.tenancy.fission.io", "-o=jsonpath={.spec.names.shortNames[*]}"); names != "tns" {
		t.Errorf("the CRD was not upgraded: its short names are %q", names)
	}
	c.checkUnchanged(before)
}

func (c cluster) uninstall(heading string) {
	t := c.t
	before := c.tenantState()
	c.follow(heading)
	c.waitPods(oldImage, 0)
	c.waitPods(newImage, 0)
	c.WaitDenied(t, testenv.Access{
		User: testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount), Verb: "list", Resource: "namespaces",
	})
	const kinds = "deployment,service,pdb,serviceaccount,role,rolebinding,clusterrolebinding,validatingadmissionpolicy,validatingadmissionpolicybinding"
	if left := c.Kubectl(t, "get", kinds, "--all-namespaces", "-l=app.kubernetes.io/name=fission-tenancy", "-o=jsonpath={.items[*].metadata.name}"); left != "" {
		t.Errorf("the uninstall left:\n%s", left)
	}
	c.checkUnchanged(before)
}

// tenantState names every TenantNamespace and every object of a tenant, with its version.
func (c cluster) tenantState() string {
	const versions = "-o=custom-columns=KIND:.kind,NAME:.metadata.name,VERSION:.metadata.resourceVersion"
	return c.Kubectl(c.t, "get", "tenantnamespaces,serviceaccounts,rolebindings", "--namespace=team", versions)
}

func (c cluster) checkUnchanged(before string) {
	c.t.Helper()
	if diff := cmp.Diff(before, c.tenantState()); diff != "" {
		c.t.Errorf("the tenant changed (-before +after):\n%s", diff)
	}
	c.checkAccess()
}

func (c cluster) checkAccess() {
	c.t.Helper()
	for _, access := range tenantAccess {
		access.Namespace = "team"
		c.WaitAllowed(c.t, access)
	}
}

func (c cluster) waitPods(image string, want int) {
	c.t.Helper()
	testenv.Eventually(c.t, fmt.Sprintf("%d pods of %s", want, image), func() error {
		pods, err := c.Kube.CoreV1().Pods(testenv.ControllerNamespace).List(c.t.Context(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		got := 0
		for _, pod := range pods.Items {
			if pod.Spec.Containers[0].Image == image {
				got++
			}
		}
		if got != want {
			return fmt.Errorf("there are %d", got)
		}
		return nil
	})
}

// olderRelease is a tree with a copy of deploy/ whose CRD has one more short name, for an upgrade to take away.
func olderRelease(t *testing.T) string {
	tree := t.TempDir()
	testenv.Must(t, os.CopyFS(filepath.Join(tree, "deploy"), os.DirFS(testenv.Path("deploy"))))
	for _, file := range []string{"install.yaml", "chart/files/crds/tenancy.fission.io_tenantnamespaces.yaml"} {
		path := filepath.Join(tree, "deploy", file)
		content, err := os.ReadFile(path)
		testenv.Must(t, err)
		older := bytes.Replace(content, []byte("    - tns\n"), []byte("    - tns\n    - older\n"), 1)
		if bytes.Equal(older, content) {
			t.Fatalf("%s has no short name to add to", file)
		}
		testenv.Must(t, os.WriteFile(path, older, 0o600))
	}
	return tree
}
