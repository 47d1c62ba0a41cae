dependency: "@sveltejs/kit"
config: svelte.config
baseOption: base
routes:
  - page: 'src/routes/((?:[^/]+/)*)\+page(?:@[^.]*)?\.(?:svelte|md|svx)'
    wrappers: '\+layout.*'
    companions: '\+page\..*'
