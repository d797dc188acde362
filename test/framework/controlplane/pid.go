package controlplane

// APIServerPID is the process ID of kube-apiserver, for measuring its work.
func (p *Plane) APIServerPID() int { return p.apiServer.PID() }
