name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      # Digests and golden files are of the text as it is stored.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: pyproject.toml
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: python -m pip install -e ".[test]"
      - run: python -m playwright install --with-deps chromium
      - name: Tell the tests where Chromium is
        shell: bash
        run: |
          python - >> "$GITHUB_ENV" <<'END'
          from playwright.sync_api import sync_playwright

          with sync_playwright() as playwright:
              print(f"CHROMIUM={playwright.chromium.executable_path}")
          END
      - run: npm install
        working-directory: clients/typescript
      - run: npm install && npm run build
        working-directory: web
      - run: python -m pytest -n auto
        env:
          # The tests write and read their own files as UTF-8, which is not Windows' default.
          PYTHONUTF8: "1"
