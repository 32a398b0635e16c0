name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: make probes ARGS='--junit build/poolprobe.xml --html build/poolprobe.html'
      - run: make test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: poolprobe
          path: |
            build/poolprobe.xml
            build/poolprobe.html
            build/results
