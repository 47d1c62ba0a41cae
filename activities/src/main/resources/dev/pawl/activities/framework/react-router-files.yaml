dependency: "@react-router/fs-routes"
routes:
  - page: 'app/routes/([^/]+|[^/]+(?=/route\.))(?:/route)?\.[jt]sx'
    dotsAreSlashes: true
    # A route with no component is an endpoint, which may have effects.
    containing: 'export\s+default'
