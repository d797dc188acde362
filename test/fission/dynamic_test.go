package fission

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func TestDynamicMode(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t)

	parallel(t, "granted", "access works, and comes before the FissionTenant", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		expect(t, access(t, tenant), dynamicAccess...)
		env.WaitAllowed(t, fissionMay("fission-executor", "create", "deployments.apps", tenant))
		env.WaitAllowed(t, fissionMay("fission-buildermgr", "create", "deployments.apps", tenant))
		for _, account := range []string{"fission-fetcher", "fission-builder"} {
			env.WaitAllowed(t, testenv.Access{User: testenv.ServiceAccountUser(tenant, account), Verb: "get", Resource: "packages.fission.io", Namespace: tenant})
		}
		expectQuiet(t, c, tenant)
		if made := writes(c, tenant); len(made) != len(dynamicAccess)+3 || made[len(made)-1] != "create fissiontenants "+tenant {
			t.Errorf("want the namespace, two NetworkPolicies and each other object made once, the FissionTenant last; got %q", made)
		}
	})

	parallel(t, "refused", "no FissionTenant while any access is refused", func(t *testing.T, tenant string) {
		lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Namespace: tenant, Name: "fission-builder"}, faultproxy.Status(http.StatusForbidden, "not today"))
		env.CreateTenant(t, tenant)
		stored := waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "not today")
		if len(fissionTenants(t, tenant)) > 0 || slices.ContainsFunc(stored.Status.Conditions, func(c metav1.Condition) bool {
			return strings.HasSuffix(c.Type, "Ready") && c.Status == metav1.ConditionTrue
		}) {
			t.Errorf("Fission is told of the tenant, or a component claims to serve it: %s", testenv.Describe(stored))
		}
		lift()
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	})

	parallel(t, "untold", "not Active while the FissionTenant is refused", func(t *testing.T, tenant string) {
		lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "fissiontenants", Name: tenant}, faultproxy.Status(http.StatusForbidden, "not today"))
		env.CreateTenant(t, tenant)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "FissionTenant", "not today")
		lift()
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	})

	parallel(t, "deleted", "a deleted FissionTenant is freed of Fission's finalizer and made again", func(t *testing.T, tenant string) {
		old := createFissionTenant(t, tenant, tenant, fission.FinalizerTenant)
		onboard(t, tenant)
		testenv.Must(t, client.Tenants().Delete(ctx, tenant, metav1.DeleteOptions{}))
		testenv.Eventually(t, "a new FissionTenant", func() error {
			if found := fissionTenants(t, tenant); len(found) != 1 || found[0].UID == old.UID {
				return fmt.Errorf("got %v", found)
			}
			return nil
		})
	})

	parallel(t, "namesake", "a FissionTenant of its name for another namespace is left alone", func(t *testing.T, tenant string) {
		other := createFissionTenant(t, tenant, "elsewhere")
		onboard(t, tenant)
		expect(t, access(t, tenant), dynamicAccess...)
		offboard(t, tenant)
		expect(t, access(t, tenant))
		if found := fissionTenants(t, "elsewhere"); len(found) != 1 || found[0].ResourceVersion != other.ResourceVersion {
			t.Errorf("got %v", found)
		}
	})

	parallel(t, "default", "Fission's default namespace keeps the chart's accounts", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		if key := string(keys(t, tenant).Data["fetcherKey"]); key != "53dad842c2f8e4e27593dc161acd0e456593ef85975273a2fdd65163818eade8" {
			t.Errorf("fetcherKey is %s", key)
		}
		if made := writes(c, tenant); slices.ContainsFunc(made, func(write string) bool { return strings.Contains(write, "serviceaccounts") }) {
			t.Errorf("got %q", made)
		}
	})
}

func TestKubewatcherAndKEDAReachTheTenant(t *testing.T) {
	const tenant = "triggered"
	install(t, standin.Options{Triggers: true})
	env.StartController(t)
	onboard(t, tenant)
	rights := []testenv.Access{
		fissionMay("fission-kubewatcher", "watch", "jobs.batch", tenant),
		fissionMay("fission-keda", "create", "scaledobjects.keda.sh", tenant),
	}
	for _, right := range rights {
		env.WaitAllowed(t, right)
	}
	offboard(t, tenant)
	for _, right := range rights {
		env.WaitDenied(t, right)
	}
}

func TestAMissingClusterRoleIsAFailure(t *testing.T) {
	const tenant = "roleless"
	install(t, standin.Options{})
	env.StartController(t)
	onboard(t, tenant)
	testenv.Must(t, env.Kube.RbacV1().ClusterRoles().Delete(ctx, "fission-builder-tenant-workload", metav1.DeleteOptions{}))
	waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonClusterRoleMissing, "fission-builder-tenant-workload")
	expect(t, access(t, tenant), dynamicAccess...)
	release.Upgrade(t, func(*standin.Options) {})
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
}

func TestTheMasterKey(t *testing.T) {
	const next = "the-next-master-key-of-32-bytes!"
	tenants := []string{"keyed-a", "keyed-b"}
	install(t, standin.Options{})
	c := env.StartController(t)
	for _, tenant := range tenants {
		onboard(t, tenant)
	}
	rotate := func(master, old string) {
		release.Upgrade(t, func(o *standin.Options) { o.Master, o.OldMaster = master, old })
		standin.Restart(t, env, "storagesvc")
		for _, tenant := range tenants {
			want, err := fission.DeriveKeys([]byte(master), []byte(old), tenant)
			testenv.Must(t, err)
			// Far less than the resync interval, so the watch did it.
			testenv.EventuallyWithin(t, testenv.Timeout/3, "the keys of "+tenant, func() error {
				if got := keys(t, tenant).Data; !reflect.DeepEqual(got, want) {
					return fmt.Errorf("got %s", got)
				}
				return nil
			})
		}
	}
	rotate(next, standin.Master)

	testenv.Must(t, env.Kube.CoreV1().Secrets(standin.Namespace).Delete(ctx, standin.MasterSecret, metav1.DeleteOptions{}))
	waitMessage(t, tenants[0], v1alpha1.PhaseFailed, v1alpha1.ReasonMasterKeyMissing, "fission/fission-internal-auth")
	expect(t, access(t, tenants[0]), dynamicAccess...)
	rotate(next, "")
	env.WaitPhase(t, tenants[0], v1alpha1.PhaseActive)

	visible := env.Kubectl(t, "get", "--namespace", tenants[0], "secrets,tenantnamespaces,fissiontenants", "-o", "yaml") +
		env.Kubectl(t, "get", "events", "-o", "yaml") + fmt.Sprint(env.History(tenants[0]), c.Logs.All())
	for _, master := range []string{standin.Master, next} {
		for _, form := range []string{master, base64.StdEncoding.EncodeToString([]byte(master)), hex.EncodeToString([]byte(master))} {
			if strings.Contains(visible, form) {
				t.Errorf("the master key shows as %s", form)
			}
		}
	}
	for _, request := range c.Proxy.Requests(faultproxy.Match{}) {
		if request.Resource == "secrets" && request.Name == "" {
			t.Errorf("Secrets are read other than by name: %s", request)
		}
		if request.Resource == "fissiontenants" && (request.Verb == "update" || request.Verb == "patch") {
			t.Errorf("an update restarts the tenant's pods: %s", request)
		}
	}
}
