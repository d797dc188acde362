# Forty teams. Each has its people, a budget, previews, and the tenants dev, staging and prod.
# The three tenants take 7 CPUs and 100 pods of the budget, which leaves room for ten previews.
apiVersion: v1
kind: List
items:

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: accounts}, spec: {
      members: [{kind: Group, name: accounts-leads, role: Owner}, {kind: Group, name: accounts-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: accounts-dev}, spec: {team: accounts, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: accounts-staging}, spec: {team: accounts, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: accounts-prod}, spec: {team: accounts, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: ads}, spec: {
      members: [{kind: Group, name: ads-leads, role: Owner}, {kind: Group, name: ads-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ads-dev}, spec: {team: ads, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ads-staging}, spec: {team: ads, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ads-prod}, spec: {team: ads, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: alerts}, spec: {
      members: [{kind: Group, name: alerts-leads, role: Owner}, {kind: Group, name: alerts-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: alerts-dev}, spec: {team: alerts, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: alerts-staging}, spec: {team: alerts, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: alerts-prod}, spec: {team: alerts, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: analytics}, spec: {
      members: [{kind: Group, name: analytics-leads, role: Owner}, {kind: Group, name: analytics-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: analytics-dev}, spec: {team: analytics, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: analytics-staging}, spec: {team: analytics, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: analytics-prod}, spec: {team: analytics, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: audit}, spec: {
      members: [{kind: Group, name: audit-leads, role: Owner}, {kind: Group, name: audit-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: audit-dev}, spec: {team: audit, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: audit-staging}, spec: {team: audit, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: audit-prod}, spec: {team: audit, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: billing}, spec: {
      members: [{kind: Group, name: billing-leads, role: Owner}, {kind: Group, name: billing-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: billing-dev}, spec: {team: billing, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: billing-staging}, spec: {team: billing, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: billing-prod}, spec: {team: billing, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: booking}, spec: {
      members: [{kind: Group, name: booking-leads, role: Owner}, {kind: Group, name: booking-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: booking-dev}, spec: {team: booking, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: booking-staging}, spec: {team: booking, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: booking-prod}, spec: {team: booking, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: cart}, spec: {
      members: [{kind: Group, name: cart-leads, role: Owner}, {kind: Group, name: cart-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: cart-dev}, spec: {team: cart, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: cart-staging}, spec: {team: cart, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: cart-prod}, spec: {team: cart, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: catalog}, spec: {
      members: [{kind: Group, name: catalog-leads, role: Owner}, {kind: Group, name: catalog-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: catalog-dev}, spec: {team: catalog, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: catalog-staging}, spec: {team: catalog, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: catalog-prod}, spec: {team: catalog, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: chat}, spec: {
      members: [{kind: Group, name: chat-leads, role: Owner}, {kind: Group, name: chat-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: chat-dev}, spec: {team: chat, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: chat-staging}, spec: {team: chat, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: chat-prod}, spec: {team: chat, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: checkout}, spec: {
      members: [{kind: Group, name: checkout-leads, role: Owner}, {kind: Group, name: checkout-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: checkout-dev}, spec: {team: checkout, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: checkout-staging}, spec: {team: checkout, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: checkout-prod}, spec: {team: checkout, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: content}, spec: {
      members: [{kind: Group, name: content-leads, role: Owner}, {kind: Group, name: content-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: content-dev}, spec: {team: content, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: content-staging}, spec: {team: content, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: content-prod}, spec: {team: content, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: coupons}, spec: {
      members: [{kind: Group, name: coupons-leads, role: Owner}, {kind: Group, name: coupons-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: coupons-dev}, spec: {team: coupons, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: coupons-staging}, spec: {team: coupons, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: coupons-prod}, spec: {team: coupons, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: data}, spec: {
      members: [{kind: Group, name: data-leads, role: Owner}, {kind: Group, name: data-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: data-dev}, spec: {team: data, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: data-staging}, spec: {team: data, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: data-prod}, spec: {team: data, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: delivery}, spec: {
      members: [{kind: Group, name: delivery-leads, role: Owner}, {kind: Group, name: delivery-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: delivery-dev}, spec: {team: delivery, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: delivery-staging}, spec: {team: delivery, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: delivery-prod}, spec: {team: delivery, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: devices}, spec: {
      members: [{kind: Group, name: devices-leads, role: Owner}, {kind: Group, name: devices-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: devices-dev}, spec: {team: devices, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: devices-staging}, spec: {team: devices, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: devices-prod}, spec: {team: devices, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: docs}, spec: {
      members: [{kind: Group, name: docs-leads, role: Owner}, {kind: Group, name: docs-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: docs-dev}, spec: {team: docs, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: docs-staging}, spec: {team: docs, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: docs-prod}, spec: {team: docs, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: email}, spec: {
      members: [{kind: Group, name: email-leads, role: Owner}, {kind: Group, name: email-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: email-dev}, spec: {team: email, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: email-staging}, spec: {team: email, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: email-prod}, spec: {team: email, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: events}, spec: {
      members: [{kind: Group, name: events-leads, role: Owner}, {kind: Group, name: events-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: events-dev}, spec: {team: events, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: events-staging}, spec: {team: events, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: events-prod}, spec: {team: events, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: feeds}, spec: {
      members: [{kind: Group, name: feeds-leads, role: Owner}, {kind: Group, name: feeds-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: feeds-dev}, spec: {team: feeds, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: feeds-staging}, spec: {team: feeds, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: feeds-prod}, spec: {team: feeds, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: fraud}, spec: {
      members: [{kind: Group, name: fraud-leads, role: Owner}, {kind: Group, name: fraud-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: fraud-dev}, spec: {team: fraud, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: fraud-staging}, spec: {team: fraud, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: fraud-prod}, spec: {team: fraud, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: geo}, spec: {
      members: [{kind: Group, name: geo-leads, role: Owner}, {kind: Group, name: geo-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: geo-dev}, spec: {team: geo, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: geo-staging}, spec: {team: geo, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: geo-prod}, spec: {team: geo, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: identity}, spec: {
      members: [{kind: Group, name: identity-leads, role: Owner}, {kind: Group, name: identity-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: identity-dev}, spec: {team: identity, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: identity-staging}, spec: {team: identity, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: identity-prod}, spec: {team: identity, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: images}, spec: {
      members: [{kind: Group, name: images-leads, role: Owner}, {kind: Group, name: images-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: images-dev}, spec: {team: images, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: images-staging}, spec: {team: images, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: images-prod}, spec: {team: images, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: inventory}, spec: {
      members: [{kind: Group, name: inventory-leads, role: Owner}, {kind: Group, name: inventory-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: inventory-dev}, spec: {team: inventory, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: inventory-staging}, spec: {team: inventory, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: inventory-prod}, spec: {team: inventory, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: ledger}, spec: {
      members: [{kind: Group, name: ledger-leads, role: Owner}, {kind: Group, name: ledger-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ledger-dev}, spec: {team: ledger, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ledger-staging}, spec: {team: ledger, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ledger-prod}, spec: {team: ledger, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: loyalty}, spec: {
      members: [{kind: Group, name: loyalty-leads, role: Owner}, {kind: Group, name: loyalty-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: loyalty-dev}, spec: {team: loyalty, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: loyalty-staging}, spec: {team: loyalty, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: loyalty-prod}, spec: {team: loyalty, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: maps}, spec: {
      members: [{kind: Group, name: maps-leads, role: Owner}, {kind: Group, name: maps-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: maps-dev}, spec: {team: maps, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: maps-staging}, spec: {team: maps, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: maps-prod}, spec: {team: maps, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: media}, spec: {
      members: [{kind: Group, name: media-leads, role: Owner}, {kind: Group, name: media-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: media-dev}, spec: {team: media, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: media-staging}, spec: {team: media, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: media-prod}, spec: {team: media, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: mobile}, spec: {
      members: [{kind: Group, name: mobile-leads, role: Owner}, {kind: Group, name: mobile-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: mobile-dev}, spec: {team: mobile, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: mobile-staging}, spec: {team: mobile, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: mobile-prod}, spec: {team: mobile, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: orders}, spec: {
      members: [{kind: Group, name: orders-leads, role: Owner}, {kind: Group, name: orders-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: orders-dev}, spec: {team: orders, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: orders-staging}, spec: {team: orders, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: orders-prod}, spec: {team: orders, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: partners}, spec: {
      members: [{kind: Group, name: partners-leads, role: Owner}, {kind: Group, name: partners-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: partners-dev}, spec: {team: partners, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: partners-staging}, spec: {team: partners, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: partners-prod}, spec: {team: partners, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pay}, spec: {
      members: [{kind: Group, name: pay-leads, role: Owner}, {kind: Group, name: pay-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-dev}, spec: {team: pay, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-staging}, spec: {team: pay, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-prod}, spec: {team: pay, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pricing}, spec: {
      members: [{kind: Group, name: pricing-leads, role: Owner}, {kind: Group, name: pricing-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pricing-dev}, spec: {team: pricing, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pricing-staging}, spec: {team: pricing, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pricing-prod}, spec: {team: pricing, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: reviews}, spec: {
      members: [{kind: Group, name: reviews-leads, role: Owner}, {kind: Group, name: reviews-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: reviews-dev}, spec: {team: reviews, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: reviews-staging}, spec: {team: reviews, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: reviews-prod}, spec: {team: reviews, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: risk}, spec: {
      members: [{kind: Group, name: risk-leads, role: Owner}, {kind: Group, name: risk-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: risk-dev}, spec: {team: risk, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: risk-staging}, spec: {team: risk, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: risk-prod}, spec: {team: risk, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: search}, spec: {
      members: [{kind: Group, name: search-leads, role: Owner}, {kind: Group, name: search-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: search-dev}, spec: {team: search, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: search-staging}, spec: {team: search, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: search-prod}, spec: {team: search, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: shipping}, spec: {
      members: [{kind: Group, name: shipping-leads, role: Owner}, {kind: Group, name: shipping-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: shipping-dev}, spec: {team: shipping, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: shipping-staging}, spec: {team: shipping, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: shipping-prod}, spec: {team: shipping, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: support}, spec: {
      members: [{kind: Group, name: support-leads, role: Owner}, {kind: Group, name: support-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: support-dev}, spec: {team: support, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: support-staging}, spec: {team: support, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: support-prod}, spec: {team: support, profile: prod}}

  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: tax}, spec: {
      members: [{kind: Group, name: tax-leads, role: Owner}, {kind: Group, name: tax-developers, role: Developer}],
      budget: {requests.cpu: 12, pods: 200}, previews: {profile: preview}}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: tax-dev}, spec: {team: tax, profile: dev}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: tax-staging}, spec: {team: tax, profile: staging}}
  - {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: tax-prod}, spec: {team: tax, profile: prod}}
