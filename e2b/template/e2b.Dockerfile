# The sandbox that Pawl builds in. After a change, run bin/pawl-template with E2B_API_KEY set.
# It takes one FROM and then RUN lines, which run as root, and adds the sidecar to them.

# This image brings npm and a compiler for native modules.
FROM node:26-bookworm

RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    bash tar gzip util-linux procps git ripgrep \
    python3 python3-pip python3-venv python-is-python3 \
    chromium chromium-sandbox fontconfig fonts-liberation fonts-noto-color-emoji fonts-noto-cjk \
  && rm -rf /var/lib/apt/lists/*

# Bun's install script puts its binary in place.
RUN npm install --global --ignore-scripts=false pnpm@10 yarn@1 bun@1 oxlint@1 && npm cache clean --force

# A missing tool fails the template's build, not a user's.
RUN node --version && npm --version && pnpm --version && yarn --version && bun --version && oxlint --version \
  && python3 --version && git --version && rg --version && chromium --version
