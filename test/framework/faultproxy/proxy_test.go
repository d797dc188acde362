package faultproxy_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Plane: controlplane.Options{Controllers: []string{}}, UncheckedStatus: true})
}

type fixture struct {
	*faultproxy.Proxy
	core            corev1client.CoreV1Interface
	proxied, direct corev1client.ConfigMapInterface
}

func start(t *testing.T, namespace string) fixture {
	t.Parallel()
	env.CreateNamespace(t, namespace, nil)
	proxy := env.Proxy(t)
	core := corev1client.NewForConfigOrDie(proxy.Config(env.Plane.Config()))
	return fixture{proxy, core, core.ConfigMaps(namespace), env.Kube.CoreV1().ConfigMaps(namespace)}
}

func create(ctx context.Context, client corev1client.ConfigMapInterface, name string) error {
	_, err := client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	return err
}

func (f fixture) stored(t *testing.T, name string) bool {
	return testenv.Gone(f.direct.Get(t.Context(), name, metav1.GetOptions{})) != nil
}

func (f fixture) checkRequests(t *testing.T, match faultproxy.Match, want ...string) {
	t.Helper()
	var got []string
	for _, request := range f.Requests(match) {
		got = append(got, request.String())
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
}

func TestRequestsAreRecordedAsRBACSeesThem(t *testing.T) {
	f := start(t, "record")
	testenv.Must(t, create(t.Context(), f.proxied, "a"))
	_, err := f.proxied.List(t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=a"})
	testenv.Must(t, err)
	testenv.Must(t, f.proxied.DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	namespace, err := f.core.Namespaces().Get(t.Context(), "record", metav1.GetOptions{})
	testenv.Must(t, err)
	_, err = f.core.Namespaces().UpdateStatus(t.Context(), namespace, metav1.UpdateOptions{})
	testenv.Must(t, err)

	f.checkRequests(t, faultproxy.Match{Verb: faultproxy.Read}, "list configmaps record/a (200)", "get namespaces record (200)")
	f.checkRequests(t, faultproxy.Match{Verb: faultproxy.Write, Tenant: "record"},
		"create configmaps record/a (201)", "deletecollection configmaps record (200)", "update namespaces/status record (200)")
	f.Reset()
	f.checkRequests(t, faultproxy.Match{})
	if f.Connections() != 1 {
		t.Errorf("%d connections are open", f.Connections())
	}
}

func TestStatusFailsOnlyWhatMatchesUntilLifted(t *testing.T) {
	f := start(t, "status")
	lift := f.Inject(faultproxy.Match{Verb: "create", Name: "a"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	if err := create(t.Context(), f.proxied, "a"); !apierrors.IsServiceUnavailable(err) || err.Error() != "no leader" || f.stored(t, "a") {
		t.Errorf("got %v", err)
	}
	testenv.Must(t, create(t.Context(), f.proxied, "b"))
	lift()
	testenv.Must(t, create(t.Context(), f.proxied, "a"))
}

func TestThrottleMakesTheClientWait(t *testing.T) {
	f := start(t, "throttle")
	f.InjectTimes(1, faultproxy.Match{}, faultproxy.Throttle(1))
	f.Inject(faultproxy.Match{}, faultproxy.Delay(100*time.Millisecond))
	began := time.Now()
	testenv.Must(t, create(t.Context(), f.proxied, "a"))
	if took := time.Since(began); took < 1100*time.Millisecond {
		t.Errorf("it took %s", took)
	}
	f.checkRequests(t, faultproxy.Match{}, "create configmaps throttle/a (429)", "create configmaps throttle/a (201)")
}

func TestALostReplyStillWrites(t *testing.T) {
	f := start(t, "lost")
	f.Inject(faultproxy.Match{}, faultproxy.LoseReply())
	if err := create(t.Context(), f.proxied, "a"); err == nil || !f.stored(t, "a") {
		t.Errorf("got %v, stored=%t", err, f.stored(t, "a"))
	}
}

func TestAHangLastsUntilTheDeadline(t *testing.T) {
	f := start(t, "hang")
	f.Inject(faultproxy.Match{}, faultproxy.Hang())
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := create(ctx, f.proxied, "a"); !errors.Is(err, context.DeadlineExceeded) || f.stored(t, "a") {
		t.Errorf("got %v", err)
	}
}

func TestWatchesStallResumeAndBreak(t *testing.T) {
	f := start(t, "watches")
	resume := f.StallWatches(faultproxy.Match{Resource: "configmaps"})
	events, err := f.proxied.Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	testenv.Must(t, err)
	defer events.Stop()
	testenv.Must(t, create(t.Context(), f.direct, "a"))
	select {
	case event := <-events.ResultChan():
		t.Fatalf("a stalled watch gave %v", event)
	case <-time.After(300 * time.Millisecond):
	}
	resume()
	if event := <-events.ResultChan(); event.Type != watch.Added {
		t.Errorf("a resumed watch gave %v", event)
	}
	if cut := f.CutWatches(faultproxy.Match{}); cut != 1 {
		t.Errorf("%d watches were cut", cut)
	}
	if event, open := <-events.ResultChan(); open && event.Type != watch.Error {
		t.Errorf("a watch that was cut gave %v", event)
	}
	testenv.Eventually(t, "no open request", func() error {
		if open := f.Open(faultproxy.Match{}); len(open) > 0 {
			return fmt.Errorf("%v", open)
		}
		return nil
	})
}
