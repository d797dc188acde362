package fission

import (
	"bytes"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Masters is what the master Secret holds.
type Masters struct {
	Current, Old []byte
	// Unread means that a running storagesvc started before the Secret was last written, and so may not know Current.
	Unread bool
}

// Read takes the masters from their Secret, which must have its managed fields.
// storageSince is what RunsSince says of storagesvc.
func (m Master) Read(secret *corev1.Secret, storageSince time.Time) Masters {
	masters := Masters{Current: secret.Data[m.Key], Old: secret.Data[m.OldKey]}
	for _, entry := range secret.ManagedFields {
		var owned struct {
			Data map[string]struct{} `json:"f:data"`
		}
		if entry.Time == nil || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			continue
		}
		if _, wroteMaster := owned.Data["f:"+m.Key]; wroteMaster && !storageSince.IsZero() && storageSince.Before(entry.Time.Time) {
			masters.Unread = true
		}
	}
	return masters
}

// Keys returns what a namespace's KeysSecret should hold, given what it holds now.
// heldBack says that this is not yet what the current master gives.
//
// A pod checks calls with its fetcher and builder keys, and accepts their old twins too, so those can
// change at once. With its storage key it signs, and storagesvc knows only the masters that it started with.
func (m Masters) Keys(namespace string, held map[string][]byte) (keys map[string][]byte, heldBack bool, err error) {
	keys, err = DeriveKeys(m.Current, m.Old, namespace)
	switch {
	case err != nil || !m.Unread || bytes.Equal(held[storageKey], keys[storageKey]):
		return keys, false, err
	case len(m.Old) > 0:
		keys[storageKey] = keys[storageKey+oldSuffix]
		return keys, !bytes.Equal(m.Current, m.Old), nil
	case len(held[storageKey]) > 0:
		// The master was replaced outright. All that is left of the one that Fission runs with is the keys.
		return held, true, nil
	default:
		return keys, false, nil
	}
}
