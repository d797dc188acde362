package fission

import (
	"bytes"
	"encoding/hex"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Masters is what the master Secret holds.
type Masters struct {
	Current, Old []byte
	// Unread means that a running storagesvc started before the Secret was last written, and so may not know Current.
	// UnreadBySigner means the same of the executor or the buildermgr, which sign their calls to a tenant's pods.
	Unread, UnreadBySigner bool
}

// Read takes the masters from their Secret, which must have its managed fields.
// pods are those that SelectOwnPods selects.
func (m Master) Read(secret *corev1.Secret, pods []*corev1.Pod) Masters {
	masters := Masters{Current: secret.Data[m.Key], Old: secret.Data[m.OldKey]}
	for _, entry := range secret.ManagedFields {
		var owned struct {
			Data map[string]struct{} `json:"f:data"`
		}
		if entry.Time == nil || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			continue
		}
		if _, wroteMaster := owned.Data["f:"+m.Key]; !wroteMaster {
			continue
		}
		missed := func(component string) bool {
			since := RunsSince(pods, component)
			return !since.IsZero() && since.Before(entry.Time.Time)
		}
		masters.Unread = masters.Unread || missed(Storage)
		masters.UnreadBySigner = masters.UnreadBySigner || missed(v1alpha1.ComponentExecutor) || missed(v1alpha1.ComponentBuilderMgr)
	}
	return masters
}

// MayBeLost says whether some of Fission may still run with a master that the Secret no longer has.
func (m Masters) MayBeLost() bool { return len(m.Old) == 0 && (m.Unread || m.UnreadBySigner) }

// Keys returns what a namespace's KeysSecret should hold, given what it holds now.
// keptOld says that this is not yet what the current master gives.
//
// A pod checks calls with its fetcher and builder keys, and accepts their old twins too, so those can
// change at once. With its storage key it signs, and storagesvc knows only the masters that it started with.
func (m Masters) Keys(namespace string, present map[string][]byte) (keys map[string][]byte, keptOld bool, err error) {
	keys, err = DeriveKeys(m.Current, m.Old, namespace)
	switch {
	case err != nil || bytes.Equal(present[StorageKey], keys[StorageKey]):
		return keys, false, err
	case m.Unread && len(m.Old) > 0:
		keys[StorageKey] = keys[StorageKey+oldSuffix]
		return keys, !bytes.Equal(m.Current, m.Old), nil
	case m.MayBeLost() && ofAnotherMaster(present, keys):
		// The master was replaced outright. All that is left of the one that Fission runs with is the keys.
		return present, true, nil
	default:
		return keys, false, nil
	}
}

// ofAnotherMaster tells a whole set of other keys from one that somebody has damaged, which is to be repaired.
func ofAnotherMaster(present, keys map[string][]byte) bool {
	for name, key := range keys {
		if _, err := hex.AppendDecode(nil, present[name]); err != nil || len(present[name]) != len(key) || bytes.Equal(present[name], key) {
			return false
		}
	}
	return true
}
