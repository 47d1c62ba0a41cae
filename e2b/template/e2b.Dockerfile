# The sandbox that Pawl builds in. From the repository's root, with E2B_API_KEY set:
#   npx @e2b/cli template create pawl --path e2b/template --memory-mb 2048
# E2B's CLI reads this file itself: it takes one stage only, and ends as "user" in /home/user.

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
