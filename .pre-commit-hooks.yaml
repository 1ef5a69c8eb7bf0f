# amp-rewrite must be installed; docs/editors.md has the set-up.
- id: amp-rewrite-check
  name: amp-rewrite check
  description: Finds precision slips in C and C++, without a build or a run.
  entry: amp-rewrite check
  language: system
  types_or: [c, c++]
  require_serial: true
- id: amp-rewrite-fix
  name: amp-rewrite check --fix
  description: The same, and makes the fixes that keep every bit of the results.
  entry: amp-rewrite check --fix
  language: system
  types_or: [c, c++]
  require_serial: true
