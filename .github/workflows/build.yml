name: Build the installers

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", ".github/workflows/build.yml"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # A build runs on the C library that it was made with, and on later ones.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install the build's tools and libraries
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git binutils python3-venv \
            xvfb xauth libportaudio2 libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon-x11-0 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
          git config --system --add safe.directory "*"
      - uses: actions/checkout@v5
      - run: python3 packaging/bootstrap.py package
      - name: Install the package and use it
        run: |
          apt-get install -y --no-install-recommends ./dist/*.deb
          fluency doctor
          xvfb-run .venv/bin/python packaging/check_install.py /usr/bin
      - name: Install the wheel and the git URL, and use them
        run: xvfb-run .venv/bin/python packaging/check_install.py source
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/*
          compression-level: 0

  wine:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install the build's tools and libraries
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git bzip2 curl python3-venv \
            wine wine64 gcc-mingw-w64-x86-64-win32 nsis xvfb xdotool imagemagick \
            libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0
          git config --system --add safe.directory "*"
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: python3 packaging/bootstrap.py windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*
          compression-level: 0

  # The very installer that Wine built and tried, on Windows itself.
  windows:
    needs: wine
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python packaging/bootstrap.py test
      - uses: actions/download-artifact@v4
        with:
          name: windows
          path: dist
      - name: Install under a name with an accent, use it, and uninstall
        run: |
          $ErrorActionPreference = "Stop"
          $PSNativeCommandUseErrorActionPreference = $true
          $folder = "$env:RUNNER_TEMP\Zoë Müller\Fluency Desktop"
          Start-Process -Wait (Get-Item dist\*-setup.exe).FullName "/S /D=$folder"
          & "$folder\fluency.exe" doctor
          .venv\Scripts\python packaging\check_install.py $folder
          Start-Sleep 10
          Start-Process -Wait "$folder\uninstall.exe" "/S"
          if (Test-Path "$folder\fluency.exe") { throw "The app was not removed." }
          if (-not (Test-Path "$env:LOCALAPPDATA\Fluency Desktop\library.sqlite")) { throw "The library is gone." }

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python packaging/bootstrap.py package
      - name: Install from the disk image and use it
        run: |
          app="$RUNNER_TEMP/Zoë Müller/Fluency Desktop.app"
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Fluency Desktop.app" "$app"
          codesign --verify --deep --strict "$app"
          codesign --display --entitlements - "$app" | grep audio-input
          "$app/Contents/MacOS/fluency" doctor
          .venv/bin/python packaging/check_install.py "$app/Contents/MacOS"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*
          compression-level: 0
