kind: catalogue
description: n8n.io's workflow templates, each with its importable graph, description and media.
base_url: https://api.n8n.io
headers:
  Accept: application/json

# One request a workflow, and one for each 250, which is the most that a page may hold.
discover:
  list: /templates/search?page={page}&rows=250
  items: {jmespath: workflows}
  id: {jmespath: id}
  total: {jmespath: totalWorkflows}
  # The list has no date of change. Views are left out, since they change every day.
  version: {jmespath: "[name, description, createdAt, nodes[].name]"}
fetch: /templates/workflows/{id}

fields:
  id: {jmespath: workflow.id, type: integer, required: true}
  name: {jmespath: workflow.name, required: true}
  description: {jmespath: workflow.description, type: verbatim}
  page_url:
    jmespath: workflow.id
    pattern: {match: '^(\d+)$', gives: 'https://n8n.io/workflows/\1'}
    type: url
  author: {jmespath: [workflow.user.name, workflow.user.username]}
  author_username: {jmespath: workflow.user.username}
  author_verified: {jmespath: workflow.user.verified, type: boolean}
  created_at: {jmespath: workflow.createdAt, type: time}
  views: {from: list, jmespath: totalViews, type: integer}
  price: {from: list, jmespath: price, type: price}
  purchase_url: {from: list, jmespath: purchaseUrl, type: url}
  categories: {jmespath: "workflow.categories[].name", many: true}
  node_count:
    jmespath: [workflow.workflowInfo.nodeCount, length(workflow.workflow.nodes)]
    type: integer
  node_types: {jmespath: "workflow.workflow.nodes[].type", many: true}
  # Media are in the gallery, the description and the graph's sticky notes.
  images:
    jmespath: >-
      [workflow.image[?url].join('', ['![](', url, ')']), workflow.description,
      workflow.workflow.nodes[?type == 'n8n-nodes-base.stickyNote'].parameters.content]
    pattern:
      - '!\[[^\]\n]{0,300}\]\(<?(https?://(?:[^\s()<>]|\([^\s()]{0,100}\)){1,2000})'
      - '<img\b[^<>]{0,500}?\bsrc=["'']?(https?://[^\s"''<>]+)'
      - '(?i)https?://[^\s"''<>()\[\]]{1,500}\.(?:png|jpe?g|gif|webp|svg)\b(?:[?#][^\s"''<>()\[\]]*)?'
    type: url
    many: true
  videos:
    jmespath: >-
      [workflow.description,
      workflow.workflow.nodes[?type == 'n8n-nodes-base.stickyNote'].parameters.content]
    pattern:
      - match: '(?:@\[youtube\]\(|youtu\.be/|youtube(?:-nocookie)?\.com/(?:embed/|shorts/|live/|watch\?(?:\S{0,200}?&)?v=))([\w-]{11})'
        gives: 'https://www.youtube.com/watch?v=\1'
      - 'https?://(?:www\.|player\.)?(?:loom\.com/(?:share|embed)/\w+|vimeo\.com/(?:video/)?\d+)'
      - '(?i)https?://[^\s"''<>()\[\]]{1,500}\.(?:mp4|webm|mov)\b(?:\?[^\s"''<>()\[\]]*)?'
    type: url
    many: true
  workflow: {jmespath: workflow.workflow, type: json, required: true}
