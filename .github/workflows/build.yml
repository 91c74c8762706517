name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-15]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon0
      - run: python packaging/start.py --test

  standalone:
    strategy:
      fail-fast: false
      matrix:
        # The oldest systems that are not being retired: an application runs on the system that built it, and on later ones.
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        name: Install the libraries that are bundled with Qt
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0
          libxcb-{cursor0,icccm4,image0,keysyms1,render-util0,randr0,shape0,xkb1}
      - run: python packaging/standalone.py
      - name: Propose a generation with it, which compiles nothing
        env:
          SOFTCOMBI_CACHE: compiled
        run: |
          dist/SoftCombi/softcombi new trial.softcombi --design gold
          dist/SoftCombi/softcombi propose trial.softcombi --size 8 --out trial.xlsx
          test ! -e compiled
      - uses: actions/upload-artifact@v7
        with:
          name: SoftCombi-${{ runner.os }}
          path: dist/SoftCombi-*
          if-no-files-found: error

  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: >
          sudo apt-get update && sudo apt-get install -y xvfb xdotool libegl1 libgl1 libxkbcommon-x11-0
          libxcb-{cursor0,icccm4,image0,keysyms1,render-util0,randr0,shape0,xkb1}
      - run: python packaging/verify.py wheel lowest
      - run: pipx run build
      - uses: actions/upload-artifact@v7
        with:
          name: Python packages
          path: dist/
