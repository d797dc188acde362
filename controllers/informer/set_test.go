package informer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
)

type fixture struct {
	*informer.Set[*corev1.Pod]
	cluster *fakesource.Cluster
	events  fakesource.Journal
}

// withSet runs a test in a bubble, which also fails it if a goroutine is left.
// The handler panics on a pod named panic, and takes an hour to add one named slow.
func withSet(t *testing.T, test func(*testing.T, *fixture)) {
	klog.SetLogger(logr.Discard())
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{cluster: fakesource.New(t)}
		f.Set = informer.NewSet("pods", f.cluster.Source, func(event informer.Event[*corev1.Pod]) {
			if event.Object.Name == "panic" {
				panic("bad pod")
			}
			if event.Object.Name == "slow" && event.Type == informer.Added {
				time.Sleep(time.Hour)
			}
			f.events.Notef("%s %s/%s", event.Type, event.Object.Namespace, event.Object.UID)
		})
		defer f.Stop()
		test(t, f)
	})
}

func pod(namespace, name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: fakesource.Meta(namespace, name)}
	pod.Labels = map[string]string{"app": name}
	return pod
}

func (f *fixture) expectList(t *testing.T, namespace string, selector labels.Selector, want ...string) {
	t.Helper()
	var got []string
	for _, pod := range f.List(namespace, selector) {
		got = append(got, pod.Namespace+"/"+pod.Name)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("List(%q, %v) = %q, want %q", namespace, selector, got, want)
	}
}

func TestOneListerCoversTheFollowedNamespaces(t *testing.T) {
	withSet(t, func(t *testing.T, f *fixture) {
		for _, pod := range []*corev1.Pod{pod("team", "web"), pod("team-a", "web"), pod("team-a", "db"), pod("other", "web")} {
			f.cluster.In(pod.Namespace).Add(pod)
		}
		fakesource.Must(t, f.Add, "team", "team-a")
		f.expectList(t, metav1.NamespaceAll, nil, "team-a/db", "team-a/web", "team/web")
		f.expectList(t, metav1.NamespaceAll, labels.SelectorFromSet(labels.Set{"app": "web"}), "team-a/web", "team/web")
		f.expectList(t, "team", labels.Everything(), "team/web")
		f.expectList(t, "other", nil)

		fakesource.Must(t, f.Remove, "team")
		f.expectList(t, metav1.NamespaceAll, nil, "team-a/db", "team-a/web")
		for namespace, want := range map[string]bool{"team": false, "team-a": true, "other": false} {
			if _, found := f.Get(namespace, "web"); found != want {
				t.Errorf("Get(%q) found = %t", namespace, found)
			}
		}
	})
}

func TestEventsThroughATenantsLife(t *testing.T) {
	withSet(t, func(t *testing.T, f *fixture) {
		team := f.cluster.In("team")
		team.Add(pod("team", "web"))
		fakesource.Must(t, f.Add, "team", "team")
		fakesource.Must(t, f.Resync, "team")
		f.events.Expect(t, "Added team/web")

		team.Modify(pod("team", "web"))
		team.Add(pod("team", "panic"))
		team.Add(pod("team", "db"))
		team.Delete(pod("team", "db"))
		f.events.Expect(t, "Updated team/web", "Added team/db", "Deleted team/db")

		fakesource.Must(t, f.Remove, "team", "team")
		team.Modify(pod("team", "web"))
		f.events.Expect(t, "Dropped team/web")

		fakesource.Must(t, f.Add, "team")
		f.events.Expect(t, "Added team/web")

		if err := f.Add(t.Context(), component.Tenant{Namespace: "team", UID: "reused"}); err != nil {
			t.Fatal(err)
		}
		f.events.Expect(t, "Dropped team/web", "Added team/web")

		f.Stop()
		f.events.Expect(t)
		if err := f.Add(t.Context(), fakesource.Tenant("late")); err == nil {
			t.Error("Add worked after Stop")
		}
	})
}

func TestChangesMissedByTheWatchAreCaughtUp(t *testing.T) {
	withSet(t, func(t *testing.T, f *fixture) {
		team := f.cluster.In("team")
		for _, name := range []string{"kept", "deleted", "replaced"} {
			team.Add(pod("team", name))
		}
		fakesource.Must(t, f.Add, "team")
		f.events.Take()

		team.DeleteDropWatch(pod("team", "deleted"))
		team.DeleteDropWatch(pod("team", "replaced"))
		successor := pod("team", "replaced")
		successor.UID = "successor"
		team.AddDropWatch(successor)
		team.ResetWatch()
		time.Sleep(time.Minute)

		got := f.events.Take()
		if slices.Sort(got); !slices.Equal(got, []string{"Added team/successor", "Deleted team/deleted", "Deleted team/replaced"}) {
			t.Errorf("events: %q", got)
		}
	})
}

func TestASlowHandlerHoldsUpOnlyItsNamespace(t *testing.T) {
	withSet(t, func(t *testing.T, f *fixture) {
		fakesource.Must(t, f.Add, "team", "other")
		f.cluster.In("team").Add(pod("team", "slow"))
		f.cluster.In("other").Add(pod("other", "web"))
		f.events.Expect(t, "Added other/web")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := f.Remove(ctx, fakesource.Tenant("team")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Remove while the handler runs: %v", err)
		}
		f.expectList(t, metav1.NamespaceAll, nil, "other/web")

		fakesource.Must(t, f.Remove, "team")
		f.events.Expect(t, "Added team/slow", "Dropped team/slow")
	})
}

func TestAddSaysWhyTheCacheCannotSync(t *testing.T) {
	refused := errors.New("refused")
	listing := func(list runtime.Object, err error) cache.ListWithContextFunc {
		return func(context.Context, metav1.ListOptions) (runtime.Object, error) { return list, err }
	}
	for want, list := range map[string]cache.ListWithContextFunc{
		"listing Pod objects: refused":  listing(nil, refused),
		"watching Pod objects: refused": listing(&corev1.PodList{}, nil),
		"lists a *v1.Secret":            listing(&corev1.SecretList{Items: []corev1.Secret{{}}}, nil),
		"deadline exceeded": func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		},
	} {
		// There is no Stop: the bubble fails if the failed Add left anything running.
		synctest.Test(t, func(t *testing.T) {
			pods := informer.NewSet[*corev1.Pod]("pods", func(string) cache.ListerWatcher {
				return &cache.ListWatch{
					ListWithContextFunc:  list,
					WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) { return nil, refused },
				}
			}, nil)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if err := pods.Add(ctx, fakesource.Tenant("team")); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Add: %v, want %q", err, want)
			}
		})
	}
}

func TestAnEmptyNamespaceIsNotEveryNamespace(t *testing.T) {
	withSet(t, func(t *testing.T, f *fixture) {
		if err := f.Add(t.Context(), component.Tenant{}); err == nil {
			t.Error("Add took a tenant with no namespace")
		}
	})
}
