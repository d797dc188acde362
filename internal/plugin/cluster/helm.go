package cluster

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// HelmManifest returns what Helm last deployed for a release. It keeps that in a Secret, as gzipped JSON in base64.
func (c *Client) HelmManifest(ctx context.Context, release types.NamespacedName) (string, error) {
	deployed := labels.Set{"owner": "helm", "name": release.Name, "status": "deployed"}
	found, err := c.Kube.CoreV1().Secrets(release.Namespace).List(ctx, metav1.ListOptions{LabelSelector: deployed.String()})
	if err != nil {
		return "", err
	}
	if len(found.Items) != 1 {
		return "", errors.New("it has no one deployed revision among the Secrets")
	}
	var stored struct{ Manifest string }
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(found.Items[0].Data["release"])))
	if err == nil {
		err = json.NewDecoder(text).Decode(&stored)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read Secret %s: %w", found.Items[0].Name, err)
	}
	return stored.Manifest, nil
}
