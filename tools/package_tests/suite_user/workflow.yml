on: [push, pull_request]
jobs:
  conformance:
    runs-on: self-hosted # with poolprobe installed
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S . -B build && cmake --build build
      - run: poolprobe check --subject build/my-probe --scenarios scenarios --expected expected --junit poolprobe.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: poolprobe
          path: poolprobe.xml
