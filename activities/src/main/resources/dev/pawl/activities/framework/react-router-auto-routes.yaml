dependency: react-router-auto-routes
routes:
  # A name that starts with "+" is a part of a page.
  - page: 'app/routes/(?!(?:.*/)?(?:\+|_layout\.))(.+)\.[jt]sx'
    wrappers: '_layout\.[jt]sx'
    dotsAreSlashes: true
    # A route with no component is an endpoint, which may have effects.
    containing: 'export\s+default'
