package controlplane

import (
	"strconv"
	"strings"
)

var defaultControllers = []string{
	"namespace", "garbagecollector", "clusterrole-aggregation", "serviceaccount",
	"deployment", "replicaset", "resourcequota",
}

func (p *Plane) etcdFlags() []string {
	return []string{
		"--data-dir=" + p.path("etcd"),
		"--listen-client-urls=http://" + p.etcdAddress,
		"--advertise-client-urls=http://" + p.etcdAddress,
		"--listen-peer-urls=http://" + p.peerAddress,
		"--initial-advertise-peer-urls=http://" + p.peerAddress,
		"--initial-cluster=default=http://" + p.peerAddress,
		"--unsafe-no-fsync=" + strconv.FormatBool(!p.options.Durable),
	}
}

func (p *Plane) apiServerFlags() []string {
	host, port, _ := strings.Cut(p.apiAddress, ":")
	flags := []string{
		"--etcd-servers=http://" + p.etcdAddress,
		"--bind-address=" + host,
		"--advertise-address=" + host,
		"--secure-port=" + port,
		"--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=10.96.0.0/16",
		"--allow-privileged=true",
		"--authorization-mode=RBAC",
		"--token-auth-file=" + p.path(tokenFile),
		"--tls-cert-file=" + p.path(certFile),
		"--tls-private-key-file=" + p.path(keyFile),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + p.path(signingKeyFile),
		"--service-account-signing-key-file=" + p.path(signingKeyFile),
	}
	if p.options.Audit {
		flags = append(flags,
			"--audit-policy-file="+p.path(auditPolicyFile),
			"--audit-log-path="+p.path(auditLogFile),
			"--audit-log-maxsize=100000", // In MB: AuditLog reads one file, so never rotate.
		)
	}
	return append(flags, p.options.APIServerFlags...)
}

func (p *Plane) controllerManagerFlags() []string {
	return []string{
		"--kubeconfig=" + p.Kubeconfig(),
		"--secure-port=0",
		"--leader-elect=false",
		"--controllers=" + strings.Join(p.options.Controllers, ","),
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
	}
}
