package fission

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// waitCondition waits for an Active tenant with a warning condition that has a text, or without one where the text is empty.
func waitCondition(t *testing.T, tenant, condition, text string) {
	t.Helper()
	env.WaitFor(t, tenant, fmt.Sprintf("Active with %s %q", condition, text), func(stored *v1alpha1.TenantNamespace) bool {
		warning := meta.FindStatusCondition(stored.Status.Conditions, condition)
		return stored.Status.Phase == v1alpha1.PhaseActive && (warning == nil) == (text == "") && (warning == nil || hasAll(warning.Message, text))
	})
}

func TestAFissionThatWastesPodsIsTold(t *testing.T) {
	const tenant = "wasteful"
	install(t, standin.Options{WastefulRouter: true})
	env.StartController(t)
	onboard(t, tenant)
	waitCondition(t, tenant, v1alpha1.ConditionPodsNotReused, "--set tenancy.mode=cluster")
	if wide := env.Kubectl(t, "get", "tns", tenant, "--output=wide"); !regexp.MustCompile(`http://router.fission\S*/` + tenant + ` +PodsNotReused `).MatchString(wide) {
		t.Errorf("the URL or the warning is missing:\n%s", wide)
	}
	release.Upgrade(t, func(o *standin.Options) { o.Mode = v1alpha1.FissionModeCluster })
	waitCondition(t, tenant, v1alpha1.ConditionPodsNotReused, "")
}

func TestPodsThatRunWithoutKeysAreTold(t *testing.T) {
	install(t, standin.Options{PodNamespace: "fission-function"})
	env.StartController(t)
	onboard(t, "unmoved")
	env.CreateTenant(t, metav1.NamespaceDefault)
	waitMessage(t, metav1.NamespaceDefault, v1alpha1.PhaseFailed, v1alpha1.ReasonPodsRunElsewhere, "namespace fission-function")
}

func TestANewKeyIsHandedOutOnlyOnceStorageKnowsIt(t *testing.T) {
	const next = "the-next-master-key-of-32-bytes!"
	install(t, standin.Options{})
	nextSecond()
	c := env.StartController(t)
	onboard(t, "rotated")
	expectKeys := func(tenant string, masters map[string]string) {
		t.Helper()
		for name, master := range masters {
			want, err := fission.DeriveKeys([]byte(master), []byte(master), tenant)
			testenv.Must(t, err)
			if !bytes.Equal(keys(t, tenant).Data[name], want[name]) {
				t.Errorf("the %s of %s is not derived from %q", name, tenant, master)
			}
		}
	}

	release.Upgrade(t, func(o *standin.Options) { o.Master, o.OldMaster = next, standin.Master })
	waitCondition(t, "rotated", v1alpha1.ConditionKeyRotationPending, "deployment/storagesvc")
	// The wait is in the API server, so another process knows of it too.
	c.Stop()
	env.StartController(t)
	tenants := []string{"rotated", "rotated-late"}
	onboard(t, tenants[1])
	for _, tenant := range tenants {
		expectKeys(tenant, map[string]string{"storageKey": standin.Master, "fetcherKey": next, "fetcherKeyOld": standin.Master})
	}

	standin.Restart(t, env, "storagesvc")
	for _, tenant := range tenants {
		waitCondition(t, tenant, v1alpha1.ConditionKeyRotationPending, "")
		expectKeys(tenant, map[string]string{"storageKey": next, "fetcherKey": next, "fetcherKeyOld": standin.Master})
	}

	// Without the old master, the keys wait for the signers too, and a new tenant can only be warned.
	const last = "the-third-master-key-of-32-bytes"
	nextSecond()
	release.Upgrade(t, func(o *standin.Options) { o.Master, o.OldMaster = last, "" })
	waitCondition(t, tenants[0], v1alpha1.ConditionKeyRotationPending, "internalAuth.oldSecret")
	standin.Restart(t, env, "storagesvc")
	onboard(t, "rotated-last")
	waitCondition(t, "rotated-last", v1alpha1.ConditionKeyRotationPending, "internalAuth.oldSecret")
	expectKeys(tenants[0], map[string]string{"storageKey": next, "fetcherKey": next})

	// Scenario 70: keys that were restored under another name are not taken for those of the lost master.
	saved := keys(t, tenants[0])
	saved.ObjectMeta = metav1.ObjectMeta{Name: saved.Name, Labels: saved.Labels, Annotations: saved.Annotations}
	_, err := env.Kube.CoreV1().Secrets(env.CreateNamespace(t, "rotated-copy", nil).Name).Create(ctx, saved, metav1.CreateOptions{})
	testenv.Must(t, err)
	onboard(t, "rotated-copy")
	expectKeys("rotated-copy", map[string]string{"storageKey": last, "fetcherKey": last, "builderKey": last})

	standin.Restart(t, env, "executor", "buildermgr")
	for _, tenant := range append(tenants, "rotated-last") {
		waitCondition(t, tenant, v1alpha1.ConditionKeyRotationPending, "")
		expectKeys(tenant, map[string]string{"storageKey": last, "fetcherKey": last})
	}
}

// nextSecond waits for the clock. Times are kept in whole seconds, and a pod that started in the second of a change counts as knowing it.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }
