package app

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubefake "k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	tenancyfake "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/fake"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startOnFakes runs an App until the test ends. With no CRD of Fission's, its client is never used.
func startOnFakes(t *testing.T) (*kubefake.Clientset, *tenancyfake.Clientset) {
	kube, tenancy := kubefake.NewClientset(), tenancyfake.NewSimpleClientset()
	everything := []rbacv1.PolicyRule{{Verbs: []string{"*"}, APIGroups: []string{"*"}, Resources: []string{"*"}}}
	for _, name := range plan.ClusterRoles() {
		if !plan.IsFissionRole(name) {
			must(t, kube.Tracker().Add(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: everything}))
		}
	}
	scheme := metadatafake.NewTestScheme()
	must(t, metav1.AddMetaToScheme(scheme))
	unused, err := fission.NewClient(&rest.Config{}, &http.Client{})
	must(t, err)
	a := New(Clients{Kube: kube, Tenancy: tenancy, Metadata: metadatafake.NewSimpleMetadataClient(scheme), Fission: unused}, Options{
		Logger: zap.NewNop(), Metrics: metrics.New(), Namespace: "fission-tenancy", FissionNamespace: "fission",
		EnrollmentRemovalStrategy: v1alpha1.RemovalStrategyDispatchRemove, RemovedRetention: time.Hour,
		RetryInterval: time.Second, ResyncInterval: time.Minute, Workers: 2,
	})
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { a.Watch(ctx) })
	running.Go(func() { a.Lead(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	synctest.Wait()
	must(t, a.Ready())
	return kube, tenancy
}

func TestFromLabelToActiveAndBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kube, tenancy := startOnFakes(t)
		check := func(phase v1alpha1.Phase, accounts, bindings int) {
			t.Helper()
			synctest.Wait()
			record, err := tenancy.TenancyV1alpha1().TenantNamespaces().Get(t.Context(), "team-a", metav1.GetOptions{})
			must(t, err)
			accountList, err := kube.CoreV1().ServiceAccounts("team-a").List(t.Context(), metav1.ListOptions{})
			must(t, err)
			bindingList, err := kube.RbacV1().RoleBindings("team-a").List(t.Context(), metav1.ListOptions{})
			must(t, err)
			if record.Status.Phase != phase || len(accountList.Items) != accounts || len(bindingList.Items) != bindings {
				t.Fatalf("%d accounts, %d bindings, status %+v", len(accountList.Items), len(bindingList.Items), record.Status)
			}
		}
		namespace, err := kube.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name: "team-a", UID: "first", Labels: map[string]string{v1alpha1.LabelManaged: "true"},
		}}, metav1.CreateOptions{})
		must(t, err)
		check(v1alpha1.PhaseActive, 2, 6)

		namespace.Labels = nil
		_, err = kube.CoreV1().Namespaces().Update(t.Context(), namespace, metav1.UpdateOptions{})
		must(t, err)
		check(v1alpha1.PhaseRemoved, 0, 0)
	})
}

func TestWorkersFitTheCapOnRequests(t *testing.T) {
	for qps, want := range map[float32]struct {
		workers int
		pace    time.Duration
	}{0: {16, 0}, 5: {1, 4 * time.Second}, 100: {5, time.Second}, 640: {16, time.Second / 2}} {
		if workers, pace := (Clients{qps: qps}).pace(16); workers != want.workers || pace != want.pace {
			t.Errorf("%v requests a second: %d workers at %s", qps, workers, pace)
		}
	}
}
