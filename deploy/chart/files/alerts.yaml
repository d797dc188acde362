# Prometheus rules for the tenant controller. Every replica reports the same
# counts of tenants, so those take the maximum rather than the sum.
groups:
  - name: fission-tenancy
    rules:
      - alert: FissionTenancyNoLeader
        expr: absent(fission_tenancy_leader == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No tenant controller is leading.
          description: Tenants keep their access, but nothing is onboarded, offboarded or repaired. Run "kubectl tenancy doctor".
      - alert: FissionTenancyNotReady
        expr: fission_tenancy_ready == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A tenant controller is not ready.
          description: The last "Not ready" line in the log of {{ $labels.instance }} names the cause.
      - alert: FissionTenancyTenantsFailed
        expr: max(fission_tenancy_tenants{phase="Failed"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Tenants are in phase Failed.
          description: '{{ $value }} tenants are Failed. "kubectl tenancy status" gives the cause and the fix of each.'
      - alert: FissionTenancyTenantsPending
        expr: max(fission_tenancy_tenants{phase="Pending"}) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Tenants have been Pending for half an hour.
          description: '{{ $value }} tenants are Pending. "kubectl tenancy status" says what each waits for.'
      - alert: FissionTenancyTenantUnhealthy
        # The reason is left out, or each change of it would start the wait again.
        expr: max by (tenant, team) (fission_tenancy_tenant_unhealthy)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Tenant {{ $labels.tenant }} needs attention.
          description: '"kubectl tenancy status {{ $labels.tenant }}" gives the cause and the fix.'
      - alert: FissionTenancyProtectedNamespaceDeleted
        # The series stays for ten minutes, even if the namespace is made again.
        expr: max by (tenant, team) (fission_tenancy_tenant_unhealthy{protected="true", reason=~"NamespaceTerminating|NamespaceDeleted"})
        labels:
          severity: critical
        annotations:
          summary: The namespace of protected tenant {{ $labels.tenant }} was deleted.
          description: Its functions and Secrets went with it. Restore it from a backup. If that was meant, turn spec.deletionProtection off and delete the TenantNamespace.
      - alert: FissionTenancyArchivesAtRisk
        expr: max(fission_tenancy_tenants_archives_at_risk) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Fission's archive pruner would delete the archives of tenants.
          description: '{{ $value }} tenants are affected. Upgrade Fission with the Helm value storagesvc.archivePruner.enabled=false.'
      - alert: FissionTenancyListedNamespaceMissing
        expr: max(fission_tenancy_listed_namespaces_missing) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Fission will not come back from its next restart.
          description: Fission lists {{ $value }} namespaces that are gone. Take them out of the Helm value additionalFissionNamespaces. "kubectl tenancy doctor" names them.
      - alert: FissionTenancyDriftLoop
        expr: sum by (kind) (rate(fission_tenancy_drift_repairs_total[10m])) > 0.05
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: Something keeps changing the objects of tenants.
          description: The controller keeps putting {{ $labels.kind }} objects back. Their managedFields name the other writer.
      - alert: FissionTenancyQueueStuck
        # workqueue_* is exported by many programs. The join keeps the controller's own.
        expr: workqueue_longest_running_processor_seconds > 300 and on (job, instance) fission_tenancy_build_info
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A worker of the tenant controller hangs.
          description: An item of the queue {{ $labels.name }} on {{ $labels.instance }} has been in progress for over five minutes. Delete that pod; a standby takes over.
      - alert: FissionTenancyAPIErrors
        expr: |
          sum by (job, instance) (rate(rest_client_requests_total{code=~"5..|429|<error>"}[5m]))
            / sum by (job, instance) (rate(rest_client_requests_total[5m])) > 0.1
          and on (job, instance) fission_tenancy_build_info
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The API server fails the tenant controller's requests.
          description: '{{ $value | humanizePercentage }} of the requests of {{ $labels.instance }} fail or are throttled. Check the API server and its admission webhooks.'
