package fleet

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/router"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var (
	tenantsFlag = flag.String("tenants", "", "rising numbers of tenants, with commas")
	coldFlag    = flag.Int("cold-starts", 40, "how many cold starts to time at each size")
)

const (
	// One tenant in so many has a function that is called.
	calledEvery = 50
	newcomers   = 7
	warmCalls   = 1000
	// closely is how often a wait that is timed looks.
	closely = 20 * time.Millisecond
)

// fleet is the tenants so far, and the figures of each size.
type fleet struct {
	*cluster
	tenants []string
	// paths are those of the functions that are called. withFunctions also has the tenants that only a measurement gave one.
	paths         []string
	withFunctions map[string]bool
	revision      int

	rows    []string
	figures map[string][]string
}

// TestFleet grows one fleet through each size. It leaves the tenants in the cluster.
func TestFleet(t *testing.T) {
	if *tenantsFlag == "" {
		t.Skip("run make bench-fleet")
	}
	var sizes []int
	for text := range strings.SplitSeq(*tenantsFlag, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(text))
		if sizes = append(sizes, size); err != nil || size < 2 || !slices.IsSorted(sizes) {
			t.Fatalf("-tenants has %q: give rising numbers from 2 up, such as 10,100,1000", text)
		}
	}
	if router.URL == "" || os.Getenv("E2E_RUNTIME_IMAGE") == "" {
		t.Fatal("set E2E_ROUTER_URL and E2E_RUNTIME_IMAGE, as for make e2e")
	}
	f := &fleet{cluster: connect(t), withFunctions: map[string]bool{}, figures: map[string][]string{}}
	existing, err := f.tenancy.TenancyV1alpha1().TenantNamespaces().List(t.Context(), metav1.ListOptions{Limit: 1})
	if testenv.Must(t, err); len(existing.Items) > 0 {
		t.Fatal("the cluster has tenants: use an empty one that you can throw away")
	}

	f.found()
	defer f.print()
	for _, size := range sizes {
		f.record("Tenants", strconv.Itoa(size))
		f.grow(size / 2)
		start := time.Now()
		f.record("Calls that fail while the second half is onboarded", f.whileCalling(f.paths, func() { f.grow(size) }))
		f.record("That onboarding, with its tenants' first answers", fmt.Sprintf("%.0f s", time.Since(start).Seconds()))
		f.record("Pods of tenants without functions", strconv.Itoa(f.podsOutside(f.withFunctions)))
		f.timeNewcomers(size)
		f.timeCalls(size)
		f.editEnvironment()
		f.record("Memory of the controller", f.memoryOf(controllerNamespace, "app.kubernetes.io/component=controller"))
		for _, component := range []string{v1alpha1.ComponentExecutor, v1alpha1.ComponentRouter, v1alpha1.ComponentBuilderMgr} {
			f.record("Memory of the "+component, f.memoryOf(fissionNamespace, "svc="+component))
		}
	}
}

func (f *fleet) record(row, figure string) {
	if f.figures[row] == nil {
		f.rows = append(f.rows, row)
	}
	f.figures[row] = append(f.figures[row], figure)
	f.Logf("%s %s: %s", time.Now().Format(time.TimeOnly), row, figure)
}

func (f *fleet) print() {
	for i, row := range f.rows {
		fmt.Printf("| %s | %s |\n", row, strings.Join(f.figures[row], " | "))
		if i == 0 {
			fmt.Printf("|---|%s\n", strings.Repeat("--:|", len(f.figures[row])))
		}
	}
}

// grow onboards tenants up to a number, and gives some of them a function.
func (f *fleet) grow(size int) {
	had := len(f.tenants)
	for i := had; i < size; i++ {
		f.tenants = append(f.tenants, fmt.Sprintf("%s-%05d", name, i))
	}
	f.onboard(f.tenants[had:])
	for i := had; i < size; i++ {
		if i%calledEvery == 0 {
			f.paths = append(f.paths, f.firstAnswer(f.tenants[i]))
		}
	}
}

// firstAnswer deploys a tenant's first function, and returns its path once it has answered.
func (f *fleet) firstAnswer(tenant string) string {
	f.withFunctions[tenant] = true
	path := f.deploy(tenant, "hello")
	f.await("an answer from "+path, closely, func() bool { return call(path) == nil })
	return path
}

// timeNewcomers goes from the apply of a tenant, and from a claim, to the first answer of a function there.
func (f *fleet) timeNewcomers(size int) {
	f.awaitActive(closely, name+"-home")
	for _, way := range []string{"apply", "claim"} {
		took := sample(newcomers, func(i int) func() {
			short := fmt.Sprintf("%s-%d-%d", way, size, i)
			return func() {
				if way == "apply" {
					testenv.Must(f, f.applyTenant(name+"-"+short))
				} else {
					testenv.Must(f, f.apply("---\n{apiVersion: %s, kind: TenantClaim, metadata: {name: %s, namespace: %s-home}}", v1alpha1.SchemeGroupVersion, short, name))
				}
				f.awaitActive(closely, name+"-"+short)
				f.firstAnswer(name + "-" + short)
			}
		})
		f.record("From the "+way+" to the first answer, median", percentile(took, 50))

		// Their pods would weigh on all that is measured later.
		for i := range newcomers {
			tenant := fmt.Sprintf("%s-%s-%d-%d", name, way, size, i)
			f.dropFunction(tenant, "hello")
			delete(f.withFunctions, tenant)
		}
		f.await("their pods to go", time.Second, func() bool { return f.podsOutside(f.withFunctions) == 0 })
	}
}

func (f *fleet) dropFunction(tenant, function string) {
	for _, resource := range []string{fission.ResourceTriggers, fission.ResourceFunctions, fission.ResourcePackages} {
		testenv.Must(f, f.dynamic.Resource(fission.GroupVersion.WithResource(resource)).Namespace(tenant).Delete(f.Context(), function, metav1.DeleteOptions{}))
	}
}

func (f *fleet) timeCalls(size int) {
	tenant, path := f.tenants[0], f.paths[0]
	testenv.Must(f, call(path))
	warm := sample(warmCalls, func(int) func() { return func() { testenv.Must(f, call(path)) } })
	f.record("A warm call, median", percentile(warm, 50))
	f.record("A warm call, 99th percentile", percentile(warm, 99))

	function := func(i int) string { return fmt.Sprintf("cold-%d-%d", size, i) }
	cold := sample(*coldFlag, func(i int) func() {
		if i > 0 {
			f.dropFunction(tenant, function(i-1))
		}
		path := f.deploy(tenant, function(i))
		f.await("a route and a full pool", closely, func() bool { return routed(path) && f.sparePods(tenant) >= 2 })
		return func() { testenv.Must(f, call(path)) }
	})
	f.dropFunction(tenant, function(*coldFlag-1))
	f.record("A cold start, median", percentile(cold, 50))
	f.record("A cold start, 99th percentile", percentile(cold, 99))
}

// sparePods counts the pods of a tenant's pool that are ready for a function.
func (f *fleet) sparePods(tenant string) (ready int) {
	pods, err := f.kube.CoreV1().Pods(tenant).List(f.Context(), metav1.ListOptions{LabelSelector: fission.SelectPools + ",managed=true"})
	testenv.Must(f, err)
	for _, pod := range pods.Items {
		isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
		if pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, isReady) {
			ready++
		}
	}
	return ready
}

// editEnvironment edits the shared Environment that the functions use, and waits until every copy has the edit and every pool is renewed.
func (f *fleet) editEnvironment() {
	f.revision++
	start, mark := time.Now(), fmt.Sprintf("map[name:REVISION value:%d]", f.revision)
	failed := f.whileCalling(f.paths, func() {
		f.share(f.revision)
		for _, tenant := range f.tenants {
			f.await("the edit to reach "+tenant, time.Second, func() bool {
				stored, err := f.dynamic.Resource(fission.GroupVersion.WithResource(fission.ResourceEnvironments)).Namespace(tenant).Get(f.Context(), name+"-used", metav1.GetOptions{})
				return err == nil && strings.Contains(fmt.Sprint(stored.Object["spec"]), mark)
			})
		}
		f.await("the former pods to go", time.Second, func() bool {
			pods, err := f.kube.CoreV1().Pods("").List(f.Context(), metav1.ListOptions{LabelSelector: fission.SelectPools})
			return err == nil && !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return pod.CreationTimestamp.Time.Before(start.Truncate(time.Second)) })
		})
	})
	f.record("Calls that fail while a shared Environment is edited", failed)
	f.record("That edit reaches every pod", fmt.Sprintf("%.0f s", time.Since(start).Seconds()))
}
