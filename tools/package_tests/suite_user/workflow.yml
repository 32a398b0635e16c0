on: [push, pull_request]
jobs:
  conformance:
    runs-on: ubuntu-latest
    env:
      POOLPROBE_URL: ${{ vars.POOLPROBE_URL }} # where you clone poolprobe from
    steps:
      - uses: actions/checkout@v4
      - name: Install poolprobe
        run: |
          git clone --depth 1 "$POOLPROBE_URL" "$RUNNER_TEMP/poolprobe"
          make -C "$RUNNER_TEMP/poolprobe" install PREFIX="$HOME/.local"
          echo "$HOME/.local/bin" >> "$GITHUB_PATH"
      - run: cmake -S . -B build && cmake --build build
      - run: poolprobe check --subject build/my-probe --known-failures known.json --junit poolprobe.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: poolprobe
          path: poolprobe.xml
