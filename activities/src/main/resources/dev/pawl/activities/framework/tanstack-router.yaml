dependency: "@tanstack/react-router"
routes:
  - page: '(?:src|app)/routes/(?!__root|api/)((?:(?!-)[^/]+/)*(?!-)[^/]+?)(?:\.lazy)?\.[jt]sx'
    wrappers: '(?:__root|route)\.\w+'
    dotsAreSlashes: true
    containing: 'component\s*:'
    inPage: true
