package cache

import (
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type account = *corev1.ServiceAccount

func at(version int) account {
	return &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "fetcher", ResourceVersion: strconv.Itoa(version)}}
}

func TestWritesAndEventsInAnyOrder(t *testing.T) {
	type step func(sink[account])
	wrote := func(v int) step { return func(s sink[account]) { s.Observe(at(v)) } }
	deleted := func(v int) step { return func(s sink[account]) { s.Forget(at(v)) } }
	saw := func(v int) step { return func(s sink[account]) { _ = s.Update(at(v)) } }
	sawDelete := func(v int) step { return func(s sink[account]) { _ = s.Delete(at(v)) } }
	listed := func(listVersion int, versions ...int) step {
		return func(s sink[account]) {
			var items []any
			for _, v := range versions {
				items = append(items, s.pack(at(v)))
			}
			_ = s.Replace(items, strconv.Itoa(listVersion))
		}
	}
	for name, tc := range map[string]struct {
		steps   []step
		want    string
		changes int
	}{
		"our write is no news":                {[]step{wrote(5), saw(5)}, "5", 0},
		"an old event does not undo a write":  {[]step{wrote(6), saw(5)}, "6", 0},
		"an edit after our write is news":     {[]step{wrote(5), saw(5), saw(6)}, "6", 1},
		"a late reply revives nothing":        {[]step{saw(5), sawDelete(6), wrote(5)}, "", 2},
		"our delete is no news":               {[]step{wrote(5), deleted(5), saw(5), sawDelete(6)}, "", 0},
		"a successor survives the old delete": {[]step{wrote(5), deleted(5), wrote(7), sawDelete(6)}, "7", 0},
		"a list finds a missed delete":        {[]step{wrote(5), listed(9)}, "", 1},
		"a list finds nothing new":            {[]step{wrote(5), listed(9, 5)}, "5", 0},
		"a write during a list stays":         {[]step{wrote(10), listed(9)}, "10", 0},
		"a restored etcd wins":                {[]step{saw(10), listed(3, 2)}, "2", 2},
	} {
		store := New(&Watches{}, Source[account]{BuiltIn: true})
		var changes []string
		store.OnChange(func(group string) { changes = append(changes, group) })
		for _, do := range slices.Concat([]step{listed(1)}, tc.steps) {
			do(sink[account]{store})
		}
		var got string
		if object, found := store.Get("team", "fetcher"); found {
			got = object.ResourceVersion
		}
		if got != tc.want || len(changes) != tc.changes {
			t.Errorf("%s: holds version %q after %d changes", name, got, len(changes))
		}
	}
}

func TestBuiltInKindsComeOutAsCopies(t *testing.T) {
	store := New(&Watches{}, Source[account]{BuiltIn: true})
	store.Observe(at(1))
	first, _ := store.Get("team", "fetcher")
	first.Labels = map[string]string{"edited": "true"}
	if second, _ := store.Get("team", "fetcher"); second.Labels != nil {
		t.Error("an edit reached the store")
	}
}
