#include <gtest/gtest.h>

#include <chrono>
#include <cmath>

#include "juc/juc.hpp"

namespace juc {
namespace {

using std::chrono::days;
using std::chrono::nanoseconds;

TEST(Duration, SaturatesInsteadOfWrapping) {
  EXPECT_EQ(Duration(days::max()), Duration::forever());
  EXPECT_EQ(Duration(days::min()), Duration(nanoseconds::min()));
  EXPECT_EQ(Duration(std::chrono::duration<std::uint64_t>::max()), Duration::forever());
  EXPECT_EQ(Duration(std::chrono::duration<double>(1e300)), Duration::forever());
  EXPECT_LT(Duration(std::chrono::duration<double>(std::nan(""))), Duration());
}

TEST(Duration, IsExactBelowTheLimit) {
  EXPECT_EQ(Duration(nanoseconds::max() - nanoseconds(1)).nanos(), nanoseconds::max().count() - 1);
  EXPECT_EQ(Duration(std::chrono::duration<double>(1.5)).nanos(), 1'500'000'000);
}

TEST(Duration, TruncatesToACoarserUnit) {
  EXPECT_EQ(Duration(std::chrono::milliseconds(1999)).as<std::chrono::seconds>().count(), 1);
}

TEST(Duration, TheLongestKeepAliveReadsBackAs106751Days) {
  const ThreadPoolExecutor pool({.keep_alive = days::max()});
  EXPECT_EQ(pool.get_keep_alive_time().as<days>().count(), 106751);
}

}  // namespace
}  // namespace juc
