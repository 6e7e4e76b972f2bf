name: Test on the newest releases

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # What the wheel's users get today, and what they would get if its upper limits were raised.
        releases: [allowed, beyond]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install the libraries that the tests need
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends pulseaudio pulseaudio-utils libasound2-plugins \
            libportaudio2 libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 fonts-dejavu-core
      - name: Install without the lock
        run: pip install --editable ".[dev]"
      - name: Go past the upper limits
        if: matrix.releases == 'beyond'
        run: sed -n 's/^    "\([A-Za-z0-9-]*\)>=.*,<.*/\1/p' pyproject.toml | xargs pip install --upgrade
      - run: pip freeze
      - run: pytest
