// Calls are sequentially consistent with the caller's own atomics, and no lock loses a sleeper.
#include "support.hpp"

namespace juc {
namespace {

// One thread makes `change` and then reads a flag; the other sets the flag and then asks `sees_it`.
// Counts the rounds in which neither saw the other. It can only be above 0 on two idle cores.
template <class Prepare, class Change, class SeesIt>
int rounds_unseen(Prepare prepare, Change change, SeesIt sees_it) {
  constexpr long kRounds = 40'000;
  struct alignas(128) Word : std::atomic<long> {
    void await(long round) const {
      for (int spins = 0; load() != round; ++spins) {
        if (spins > 2000) wait(round - 1);
      }
    }
    void announce(long round) {
      store(round);
      notify_one();
    }
  } go{}, flag{}, done{};
  bool saw_flag = false;
  const std::jthread other([&] {
    for (long round = 1; round <= kRounds; ++round) {
      go.await(round);
      change();
      saw_flag = flag == round;
      done.announce(round);
    }
  });
  int unseen = 0;
  for (long round = 1; round <= kRounds; ++round) {
    prepare();
    go.announce(round);
    for (long i = 0; i < round % 400; ++i) std::atomic_signal_fence(std::memory_order_seq_cst);
    flag.store(round);
    const bool saw_change = sees_it();
    done.await(round);
    unseen += !saw_change && !saw_flag ? 1 : 0;
  }
  return unseen;
}

TEST(Ordering, AFinishedOfferIsSeenByEveryLook) {
  LinkedBlockingQueue queue;
  const auto empty = [&] { queue.poll(); };
  const auto offer = [&] { queue.put([] {}); };
  EXPECT_EQ(rounds_unseen(empty, offer, [&] { return static_cast<bool>(queue.poll()); }), 0);
  EXPECT_EQ(rounds_unseen(empty, offer, [&] { return queue.peek().has_value(); }), 0);
  EXPECT_EQ(rounds_unseen(empty, offer, [&] { return !queue.drain(1).empty(); }), 0);
}

TEST(Ordering, AFinishedPollIsSeenByTheFullCheckAndBySize) {
  ArrayBlockingQueue queue(1);
  const auto fill = [&] {
    Task task = [] {};
    return queue.offer(task);
  };
  const auto poll = [&] { queue.poll(); };
  EXPECT_EQ(rounds_unseen(fill, poll, fill), 0);
  EXPECT_EQ(rounds_unseen(fill, poll, [&] { return queue.is_empty(); }), 0);
}

TEST(Ordering, AFinishedFutureIsSeen) {
  std::optional<FutureTask<void>> future;
  EXPECT_EQ(rounds_unseen([&] { future.emplace([] {}); }, [&] { (*future)(); },
                          [&] { return future->is_done(); }),
            0);
}

// No wait for a lock is timed, so a lost wake-up hangs this.
TEST(Ordering, ThreadsThatSleepOnALockAreWoken) {
  detail::Mutex fenced;
  detail::Mutex cheap{detail::Mutex::CheapToUnlock()};
  for (detail::Mutex* mutex : {&fenced, &cheap}) {
    int turns = 0;
    std::vector<std::jthread> threads(6);
    for (auto& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 2000; ++i) {
          const std::lock_guard lock(*mutex);
          if (++turns % 100 == 0) std::this_thread::sleep_for(200us);
        }
      });
    }
    threads.clear();
    EXPECT_EQ(turns, 12'000);
  }
}

}  // namespace
}  // namespace juc
