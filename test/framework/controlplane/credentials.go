package controlplane

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	tokenFile      = "tokens.csv"
	certFile       = "serving.crt"
	keyFile        = "serving.key"
	signingKeyFile = "service-accounts.key"

	tokenLifetime = 30 * 24 * time.Hour
)

// writeFiles makes fresh credentials, and writes what the programs' flags name.
func (p *Plane) writeFiles() error {
	servingCert, servingKey, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	p.admin = &rest.Config{
		Host:            "https://" + p.apiAddress,
		BearerToken:     rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{CAData: servingCert},
		QPS:             -1,
	}
	for name, content := range map[string][]byte{
		tokenFile:       []byte(p.admin.BearerToken + ",admin,admin,system:masters\n"),
		certFile:        servingCert,
		keyFile:         servingKey,
		signingKeyFile:  signingKey,
		auditPolicyFile: []byte(auditPolicy),
	} {
		if err := os.WriteFile(p.path(name), content, 0o600); err != nil {
			return err
		}
	}
	return WriteKubeconfig(p.admin, p.Kubeconfig())
}

// ServiceAccountConfig returns a configuration with exactly the rights of a
// ServiceAccount, and with client-go's defaults otherwise.
func (p *Plane) ServiceAccountConfig(ctx context.Context, namespace, name string) (*rest.Config, error) {
	core, err := corev1client.NewForConfig(p.admin)
	if err != nil {
		return nil, err
	}
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))},
	}
	token, err := core.ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("requesting a token for ServiceAccount %s/%s: %w", namespace, name, err)
	}
	return &rest.Config{Host: p.admin.Host, TLSClientConfig: p.admin.TLSClientConfig, BearerToken: token.Status.Token}, nil
}

// WriteKubeconfig writes the server, token and impersonated user of config to a file.
func WriteKubeconfig(config *rest.Config, path string) error {
	const name = "local"
	file := clientcmdapi.NewConfig()
	file.Clusters[name] = &clientcmdapi.Cluster{Server: config.Host, CertificateAuthorityData: config.CAData}
	file.AuthInfos[name] = &clientcmdapi.AuthInfo{
		Token:             config.BearerToken,
		Impersonate:       config.Impersonate.UserName,
		ImpersonateGroups: config.Impersonate.Groups,
	}
	file.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	file.CurrentContext = name
	return clientcmd.WriteToFile(*file, path)
}
