package fission

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestATenantSignsOnlyWithAKeyThatStorageKnows(t *testing.T) {
	first, second := []byte("first"), []byte("second")
	derive := func(master, old []byte) map[string][]byte {
		keys, err := DeriveKeys(master, old, "team-a")
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}
	between := derive(second, first)
	between[StorageKey] = derive(first, nil)[StorageKey]
	damaged := derive(first, nil)
	damaged[StorageKey] = derive(second, nil)[StorageKey]

	for name, test := range map[string]struct {
		masters       Masters
		present, want map[string][]byte
		keptOld       bool
	}{
		"before the restart":                 {Masters{second, first, true, true}, derive(first, nil), between, true},
		"a second sync before it":            {Masters{second, first, true, true}, between, between, true},
		"a new tenant before it":             {Masters{second, first, true, true}, nil, between, true},
		"after the restart":                  {Masters{second, first, false, false}, between, derive(second, first), false},
		"the old master is dropped":          {Masters{second, nil, true, true}, derive(second, first), derive(second, nil), false},
		"the next master is staged as old":   {Masters{first, second, true, true}, derive(first, nil), derive(first, second), false},
		"the master is replaced outright":    {Masters{second, nil, true, true}, derive(first, nil), derive(first, nil), true},
		"and then Fission restarts":          {Masters{second, nil, false, false}, derive(first, nil), derive(second, nil), false},
		"a new tenant, with no old master":   {Masters{second, nil, true, true}, nil, derive(second, nil), false},
		"only storagesvc has restarted":      {Masters{second, nil, false, true}, derive(first, nil), derive(first, nil), true},
		"the same, with the old master":      {Masters{second, first, false, true}, between, derive(second, first), false},
		"a key is damaged":                   {Masters{first, nil, true, true}, damaged, derive(first, nil), false},
		"a rotation is undone half way":      {Masters{first, second, true, true}, between, derive(first, second), false},
		"both masters are the same, and new": {Masters{first, first, true, true}, nil, derive(first, first), false},
	} {
		got, keptOld, err := test.masters.Keys("team-a", test.present)
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" || keptOld != test.keptOld {
			t.Errorf("%s: present back %t, error %v, keys (-want +got):\n%s", name, keptOld, err, diff)
		}
	}
}

func TestOnlyAWriterOfTheMasterMakesItUnread(t *testing.T) {
	start := time.Unix(1000, 0)
	wrote := func(fields string, after time.Duration) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Time: &metav1.Time{Time: start.Add(after)}, FieldsV1: metav1.NewFieldsV1(fields)}
	}
	const master, note = `{"f:data":{".":{},"f:secret":{}}}`, `{"f:metadata":{"f:annotations":{"f:note":{}}}}`
	for name, test := range map[string]struct {
		entry metav1.ManagedFieldsEntry
		since time.Time
		want  bool
	}{
		"written after the start": {wrote(master, time.Second), start, true},
		"in the same second":      {wrote(master, 0), start, false},
		"annotated later":         {wrote(note, time.Hour), start, false},
		"none runs":               {wrote(master, time.Hour), time.Time{}, false},
	} {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{test.entry}}}
		for _, component := range []string{Storage, "executor", "buildermgr"} {
			pod := &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelComponent: component}, CreationTimestamp: metav1.NewTime(test.since)},
				Status:     corev1.PodStatus{Phase: corev1.PodRunning},
			}
			got := (Master{Key: "secret"}).Read(secret, []*corev1.Pod{pod})
			if got.Unread != (test.want && component == Storage) || got.UnreadBySigner != (test.want && component != Storage) {
				t.Errorf("%s, %s: got %+v", name, component, got)
			}
		}
	}
}

func TestAComponentRunsSinceItsOldestProcess(t *testing.T) {
	pod := func(component string, made int64, edit func(*corev1.Pod)) *corev1.Pod {
		p := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelComponent: component}, CreationTimestamp: metav1.Unix(made, 0)},
			Status:     corev1.PodStatus{Phase: corev1.PodRunning},
		}
		edit(p)
		TrimOwnPod(p)
		return p
	}
	restarted := func(container string, at int64) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			running := &corev1.ContainerStateRunning{StartedAt: metav1.Unix(at, 0)}
			p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: container, State: corev1.ContainerState{Running: running}}}
		}
	}
	pods := []*corev1.Pod{
		pod("executor", 1, restarted("executor", 1)),
		pod(Storage, 2, func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed }),
		pod(Storage, 3, func(p *corev1.Pod) { p.DeletionTimestamp = new(metav1.Now()) }),
		pod(Storage, 4, restarted(Storage, 9)),
		pod(Storage, 5, restarted("proxy", 8)),
	}
	if got := RunsSince(pods, Storage); got.Unix() != 5 {
		t.Errorf("got %d, want 5", got.Unix())
	}
	if got := RunsSince(pods[:3], Storage); !got.IsZero() {
		t.Errorf("with no running pod, got %v", got)
	}
}
