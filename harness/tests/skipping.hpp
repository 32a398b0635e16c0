// Skipping a test that this machine cannot run, so that `make test` says which and why.
#pragma once

#include <gtest/gtest.h>

#include <fstream>

#include "harness/subjects/jdk.hpp"

namespace poolprobe {

inline const char* note_skipped(const char* why) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::ofstream(POOLPROBE_SKIPPED, std::ios::app)
      << "SKIPPED " << test.test_suite_name() << '.' << test.name() << ": " << why << '\n';
  return why;
}

}  // namespace poolprobe

#define SKIP_WITHOUT_JDK_17()                  \
  if (poolprobe::find_reference_jdk().empty()) \
  GTEST_SKIP() << poolprobe::note_skipped("it needs a JDK 17")
