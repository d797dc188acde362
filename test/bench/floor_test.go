//go:build linux

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const floorAccount = `
{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: floor}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: floor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: default, name: floor}]
`

// measureFloor leaves out our admission policies, so that their cost counts against our controller.
func measureFloor(t *trial) {
	t.startPlane("crds")
	t.env.ApplyYAML(t, floorAccount)
	t.onboardBare(metav1.NamespaceDefault, "floor")
}

func measureConfined(t *trial) {
	t.startPlane(installManifest)
	t.onboardBare(testenv.ControllerNamespace, testenv.ControllerAccount)
}

func (t *trial) onboardBare(namespace, account string) {
	t.installFission()
	t.each(t.waiting, t.createRecord)
	bare := newBareClient(t, t.env.ServiceAccountConfig(t, namespace, account))

	// The benchmark does nothing else while it is the bare client, so its CPU is the client's.
	self, err := procfs.Self()
	testenv.Must(t, err)
	var mu sync.Mutex
	var ready []time.Time
	start, spent := time.Now(), t.cpuSeconds(self)
	t.each(t.waiting, func(ctx context.Context, name string) error {
		err := bare.onboard(ctx, name)
		mu.Lock()
		defer mu.Unlock()
		ready = append(ready, time.Now())
		return err
	})
	t.recordOnboarding(start, ready)
	t.record(controllerCPU, t.cpuSeconds(self)-spent)
	time.Sleep(restPeriod) // A request is logged after its reply.
	t.countRequests(t.requests(testenv.ServiceAccountUser(namespace, account)))
}

// bareClient makes the writes that a tenant needs at the least, and no other request.
type bareClient struct {
	kube    kubernetes.Interface
	tenancy versioned.Interface
	fission *fission.Client
}

func newBareClient(t *trial, config *rest.Config) bareClient {
	config.QPS = -1
	httpClient, err := rest.HTTPClientFor(config)
	testenv.Must(t, err)
	fissionClient, err := fission.NewClient(config, httpClient)
	testenv.Must(t, err)
	return bareClient{kubernetes.NewForConfigOrDie(config), versioned.NewForConfigOrDie(config), fissionClient}
}

func (b bareClient) onboard(ctx context.Context, name string) error {
	records := b.tenancy.TenancyV1alpha1().TenantNamespaces()
	record, err := records.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata":{"finalizers":["`+v1alpha1.Finalizer+`"]}}`), metav1.PatchOptions{})
	if err != nil {
		return err
	}
	keys, err := fission.DeriveKeys([]byte(standin.Master), nil, name)
	keep := func(_ any, failure error) { err = errors.Join(err, failure) }
	var create metav1.CreateOptions

	for _, account := range []string{"fission-fetcher", "fission-builder"} {
		keep(b.kube.CoreV1().ServiceAccounts(name).Create(ctx, &corev1.ServiceAccount{ObjectMeta: marks.Meta(name, account)}, create))
	}
	for _, binding := range bindings(name) {
		keep(b.kube.RbacV1().RoleBindings(name).Create(ctx, binding, create))
	}
	keep(b.kube.CoreV1().Secrets(name).Create(ctx, &corev1.Secret{ObjectMeta: marks.Meta(name, fission.KeysSecret), Data: keys}, create))
	member := fissionTenant(name)
	marks.Claim(member, name)
	keep(b.fission.Tenants().Create(ctx, member, create))
	status, failure := json.Marshal(map[string]v1alpha1.TenantNamespaceStatus{"status": active(record)})
	keep(nil, failure)
	keep(records.Patch(ctx, name, types.MergePatchType, status, metav1.PatchOptions{}, "status"))
	return err
}

func bindings(tenant string) []*rbacv1.RoleBinding {
	bind := func(name, role, home, account string) *rbacv1.RoleBinding {
		return &rbacv1.RoleBinding{
			ObjectMeta: marks.Meta(tenant, "fission-"+name),
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "fission-" + role + "-tenant-workload"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: home, Name: "fission-" + account}},
		}
	}
	return []*rbacv1.RoleBinding{
		bind("fetcher", "fetcher", tenant, "fetcher"),
		bind("fetcher-websocket", "fetcher-websocket", tenant, "fetcher"),
		bind("builder", "builder", tenant, "builder"),
		bind("executor-workload", "executor", standin.Namespace, "executor"),
		bind("buildermgr-workload", "buildermgr", standin.Namespace, "buildermgr"),
	}
}

func active(record *v1alpha1.TenantNamespace) v1alpha1.TenantNamespaceStatus {
	status := v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, Reason: v1alpha1.ReasonProvisioned, ObservedGeneration: record.Generation}
	for _, condition := range []string{v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady, v1alpha1.ConditionReady} {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: condition, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonProvisioned, ObservedGeneration: record.Generation,
		})
	}
	return status
}
