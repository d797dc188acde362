# Tests of alerts.yaml, for `promtool test rules`. Run them with `make alerts`.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy fleet is silent while a labelled namespace is deleted and another program struggles
    interval: 1m
    input_series:
      - {series: 'fission_tenancy_leader{job="t", instance="a"}', values: 1x60}
      - {series: 'fission_tenancy_leader{job="t", instance="b"}', values: 0x60}
      - {series: 'fission_tenancy_ready{job="t", instance="a"}', values: 1x60}
      - {series: 'fission_tenancy_build_info{job="t", instance="a"}', values: 1x60}
      - {series: 'fission_tenancy_tenants{phase="Failed"}', values: 0x60}
      - {series: 'fission_tenancy_tenants{phase="Pending"}', values: 0 1 0x58}
      - {series: 'fission_tenancy_tenants{phase="Removed"}', values: 0 0 1x58}
      - series: 'fission_tenancy_tenant_unhealthy{tenant="pr-7", phase="Pending", reason="NamespaceTerminating", protected="false"}'
        values: _ 1 stale
      - {series: 'fission_tenancy_drift_repairs_total{kind="Secret"}', values: 0+1x60}
      - {series: 'rest_client_requests_total{job="t", instance="a", code="200"}', values: 0+100x60}
      - {series: 'rest_client_requests_total{job="t", instance="a", code="503"}', values: 0+5x60}
      - {series: 'rest_client_requests_total{job="other", instance="c", code="503"}', values: 0+100x60}
      - {series: 'workqueue_longest_running_processor_seconds{job="other", instance="c", name="pods"}', values: 0+60x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}

  - name: a protected namespace that is deleted fires at once, and once for both replicas
    interval: 1m
    input_series:
      - series: 'fission_tenancy_tenant_unhealthy{instance="a", tenant="prod", team="pay", phase="Pending", reason="NamespaceTerminating", protected="true"}'
        values: _ 1 stale
      - series: 'fission_tenancy_tenant_unhealthy{instance="a", tenant="prod", team="pay", phase="Removed", reason="NamespaceDeleted", protected="true"}'
        values: _ _ 1x60
      - series: 'fission_tenancy_tenant_unhealthy{instance="b", tenant="prod", team="pay", phase="Removed", reason="NamespaceDeleted", protected="true"}'
        values: _ _ 1x60
      - series: 'fission_tenancy_tenant_unhealthy{tenant="failing", team="pay", phase="Failed", reason="APIError", protected="true"}'
        values: 1x60
      - series: 'fission_tenancy_tenant_unhealthy{tenant="dev", team="pay", phase="Removed", reason="NamespaceDeleted", protected="false"}'
        values: 1x60
    alert_rule_test:
      - {alertname: FissionTenancyProtectedNamespaceDeleted, eval_time: 0m}
      - alertname: FissionTenancyProtectedNamespaceDeleted
        eval_time: 1m
        exp_alerts: &deleted
          - exp_labels: {severity: critical, tenant: prod, team: pay}
            exp_annotations:
              summary: The namespace of protected tenant prod was deleted.
              description: Its functions and Secrets went with it. Restore it from a backup. If that was meant, turn spec.deletionProtection off and delete the TenantNamespace.
      - {alertname: FissionTenancyProtectedNamespaceDeleted, eval_time: 1h, exp_alerts: *deleted}

  - name: an unhealthy tenant fires with its team, though its reason changes
    interval: 1m
    input_series:
      - {series: 'fission_tenancy_tenant_unhealthy{tenant="shop", team="web", phase="Failed", reason="APIError"}', values: 1x9 stale}
      - {series: 'fission_tenancy_tenant_unhealthy{tenant="shop", team="web", phase="Failed", reason="Conflict"}', values: _x10 1x9 stale}
    alert_rule_test:
      - {alertname: FissionTenancyTenantUnhealthy, eval_time: 14m}
      - alertname: FissionTenancyTenantUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: shop, team: web}
            exp_annotations:
              summary: Tenant shop needs attention.
              description: '"kubectl tenancy status shop" gives the cause and the fix.'
      - {alertname: FissionTenancyTenantUnhealthy, eval_time: 21m}

  - name: each other rule fires on its fault, and only after its wait
    interval: 1m
    input_series:
      - {series: 'fission_tenancy_leader{job="t", instance="a"}', values: 0x40}
      - {series: 'fission_tenancy_ready{job="t", instance="a"}', values: 0x40}
      - {series: 'fission_tenancy_build_info{job="t", instance="a"}', values: 1x40}
      - {series: 'fission_tenancy_tenants{phase="Failed"}', values: 2x40}
      - {series: 'fission_tenancy_tenants{phase="Pending"}', values: 1x40}
      - {series: fission_tenancy_tenants_archives_at_risk, values: 1x40}
      - {series: fission_tenancy_listed_namespaces_missing, values: 1x40}
      - {series: 'fission_tenancy_drift_repairs_total{kind="Secret"}', values: 0+60x40}
      - {series: 'workqueue_longest_running_processor_seconds{job="t", instance="a", name="tenants"}', values: 0+60x40}
      - {series: 'rest_client_requests_total{job="t", instance="a", code="200"}', values: 0+100x40}
      - {series: 'rest_client_requests_total{job="t", instance="a", code="429"}', values: 0+20x40}
    promql_expr_test:
      # The value is the minute in which each began to fire.
      - expr: 41 - sum by (alertname) (count_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FissionTenancyArchivesAtRisk"}', value: 1}
          - {labels: '{alertname="FissionTenancyListedNamespaceMissing"}', value: 1}
          - {labels: '{alertname="FissionTenancyNoLeader"}', value: 2}
          - {labels: '{alertname="FissionTenancyNotReady"}', value: 5}
          - {labels: '{alertname="FissionTenancyTenantsFailed"}', value: 5}
          - {labels: '{alertname="FissionTenancyQueueStuck"}', value: 11}
          - {labels: '{alertname="FissionTenancyAPIErrors"}', value: 16}
          - {labels: '{alertname="FissionTenancyDriftLoop"}', value: 21}
          - {labels: '{alertname="FissionTenancyTenantsPending"}', value: 30}
