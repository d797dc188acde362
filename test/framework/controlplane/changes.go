package controlplane

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const keyPrefix = "/registry/"

// Change is one write that reached etcd.
type Change struct {
	// Key is "<resource>/<namespace>/<name>", with the group in front for a custom resource.
	Key string
	// Value is the object as stored, in JSON or protobuf. It is nil for a deletion.
	Value []byte
}

type etcdWatchReply struct {
	Result struct {
		Created bool `json:"created"`
		Events  []struct {
			KV struct {
				Key   []byte `json:"key"`
				Value []byte `json:"value"`
			} `json:"kv"`
		} `json:"events"`
	} `json:"result"`
}

// Changes calls started, and then see for every later write, until ctx ends. Unlike watches on
// the API server, it gives one order across all kinds and loses nothing when that restarts.
func (p *Plane) Changes(ctx context.Context, started func(), see func(Change)) error {
	body, err := json.Marshal(map[string]map[string][]byte{
		"create_request": {"key": []byte(keyPrefix), "range_end": []byte(keyPrefix + "\xff")},
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+p.etcdAddress+"/v3/watch", bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for decoder := json.NewDecoder(response.Body); ; {
		var reply etcdWatchReply
		if err := decoder.Decode(&reply); err != nil {
			return fmt.Errorf("watching etcd (%s): %w", response.Status, err)
		}
		if reply.Result.Created {
			started()
		}
		for _, event := range reply.Result.Events {
			see(Change{Key: strings.TrimPrefix(string(event.KV.Key), keyPrefix), Value: event.KV.Value})
		}
	}
}
