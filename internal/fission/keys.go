package fission

import (
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// KeysSecret is the name of the Secret that holds a namespace's derived keys.
const KeysSecret = "fission-internal-auth-keys"

// StorageKey is the entry of KeysSecret that signs requests to storagesvc, and StorageService that Service with its port.
const (
	StorageKey     = "storageKey"
	StorageService = Storage + ":80"
)

const oldSuffix = "Old"

var keyServices = map[string]string{"fetcherKey": "fetcher", "builderKey": "builder", StorageKey: "storagesvc"}

// DeriveKeys returns the data of a namespace's KeysSecret. While an old master
// is given, each key has a twin derived from that.
func DeriveKeys(master, oldMaster []byte, namespace string) (map[string][]byte, error) {
	keys := make(map[string][]byte, 2*len(keyServices))
	for suffix, secret := range map[string][]byte{"": master, oldSuffix: oldMaster} {
		if len(secret) == 0 {
			continue
		}
		for name, service := range keyServices {
			key, err := hkdf.Key(sha256.New, secret, nil, "fission-internal-v1:"+service+":"+namespace, sha256.Size)
			if err != nil {
				return nil, fmt.Errorf("derive %s%s: %w", name, suffix, err)
			}
			keys[name+suffix] = hex.AppendEncode(nil, key)
		}
	}
	return keys, nil
}

// KeyNames lists every entry that DeriveKeys can return.
func KeyNames() []string {
	names := make([]string, 0, 2*len(keyServices))
	for name := range keyServices {
		names = append(names, name, name+oldSuffix)
	}
	return names
}
