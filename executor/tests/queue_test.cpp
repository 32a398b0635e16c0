#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <ranges>

#include "support.hpp"

namespace juc {
namespace {

// Seeded random calls, on the queue and on a plain model of it.
void check_against_a_model(BlockingQueue& queue, std::size_t capacity, bool by_priority) {
  struct Entry {
    std::int64_t id;
    std::int64_t priority;
    Ticket ticket;
  };
  std::deque<Entry> model;
  const auto take_from_model = [&](auto matches, std::size_t limit) {
    std::vector<std::int64_t> ids;
    std::erase_if(model, [&](const Entry& entry) {
      if (ids.size() == limit || !matches(entry.id)) return false;
      ids.push_back(entry.id);
      return true;
    });
    return ids;
  };
  std::mt19937 random(1);
  for (std::int64_t id = 1; id < 30'000; ++id) {
    // Long tides, so that the queue crosses several segments in each direction.
    const std::size_t offers = id / 7000 % 2 == 0 ? 1700 : 300;
    const std::size_t dice = random() % 2000;
    if (dice < offers) {
      const Entry entry{id, by_priority ? static_cast<std::int64_t>(random() % 50) : 0, {}};
      Task task = numbered(entry.id, entry.priority);
      const Ticket ticket = task.ticket();
      const bool has_room = model.size() < capacity;
      ASSERT_EQ(queue.offer(task), has_room);
      ASSERT_EQ(static_cast<bool>(task), !has_room);
      if (!has_room) continue;
      model.insert(std::ranges::upper_bound(model, entry.priority, {}, &Entry::priority),
                   {entry.id, entry.priority, ticket});
    } else if (dice < 1980) {
      ASSERT_EQ(queue.peek().has_value(), !model.empty());
      ASSERT_EQ(queue.poll().label().id, model.empty() ? 0 : model.front().id);
      if (!model.empty()) model.pop_front();
    } else if (dice < 1994 && !model.empty()) {
      const auto entry = model.begin() + static_cast<std::ptrdiff_t>(random() % model.size());
      ASSERT_EQ(queue.remove(entry->ticket).label().id, entry->id);
      ASSERT_FALSE(queue.remove(entry->ticket));
      model.erase(entry);
    } else if (dice < 1997) {
      const auto is_chosen = [](std::int64_t number) { return number % 97 == 0; };
      ASSERT_EQ(ids_of(queue.remove_if([&](auto& task) { return is_chosen(task.label().id); }, 20)),
                take_from_model(is_chosen, 20));
    } else {
      ASSERT_EQ(ids_of(queue.drain(5)), take_from_model([](auto) { return true; }, 5));
    }
    ASSERT_EQ(static_cast<std::size_t>(queue.size()), model.size());
  }
  EXPECT_TRUE(
      std::ranges::equal(queue.snapshot(queue.kAll), model, {}, &TaskInfo::ticket, &Entry::ticket));
}

TEST(Queues, AgreeWithAModel) {
  LinkedBlockingQueue linked;
  check_against_a_model(linked, BlockingQueue::kAll, false);
  ArrayBlockingQueue array(2000);
  check_against_a_model(array, 2000, false);
  ArrayBlockingQueue fair(2000, /*fair=*/true);
  check_against_a_model(fair, 2000, false);
  PriorityBlockingQueue priority;
  check_against_a_model(priority, BlockingQueue::kAll, true);
}

void check_each_producers_order(BlockingQueue& queue) {
  constexpr std::int64_t kProducers = 3;
  constexpr std::int64_t kEach = 3000;
  std::atomic<std::int64_t> sum = 0;
  {
    std::vector<std::jthread> threads;
    for (std::int64_t producer = 0; producer < kProducers; ++producer) {
      threads.emplace_back([&, producer] {
        for (std::int64_t i = 1; i <= kEach; ++i) queue.put(numbered(i, producer));
      });
      threads.emplace_back([&] {
        std::vector<std::int64_t> latest(kProducers);
        for (std::int64_t i = 0; i < kEach; ++i) {
          const Label label = queue.take().label();
          EXPECT_LT(std::exchange(latest.at(label.priority), label.id), label.id);
          sum += label.id;
        }
      });
    }
  }
  EXPECT_EQ(sum, kProducers * kEach * (kEach + 1) / 2);
}

TEST(Queues, LoseNothingAndKeepEachProducersOrderUnderContention) {
  LinkedBlockingQueue linked;
  check_each_producers_order(linked);
  PriorityBlockingQueue priority;
  check_each_producers_order(priority);
  for (const bool fair : {false, true}) {
    ArrayBlockingQueue array(4, fair);
    check_each_producers_order(array);
    SynchronousQueue hand_off(fair);
    check_each_producers_order(hand_off);
  }
}

TEST(Queues, DestroyWhatIsLeftInThem) {
  const auto captured = std::make_shared<int>();
  {
    LinkedBlockingQueue queue;
    for (int i = 0; i < 5000; ++i) queue.put([captured] {});
  }
  EXPECT_EQ(captured.use_count(), 1);
}

TEST(PriorityBlockingQueue, AComparatorsExceptionLeavesTheTaskAndTheQueueWhole) {
  PriorityBlockingQueue queue([](const Label& a, const Label& b) {
    if (a.id == 13 || b.id == 13) throw std::domain_error("unlucky");
    return a.id > b.id;
  });
  queue.put(numbered(1));
  queue.put(numbered(2));
  Task unlucky = numbered(13);
  EXPECT_THROW(queue.offer(unlucky), std::domain_error);
  EXPECT_TRUE(unlucky);
  EXPECT_THAT(ids_of(queue.drain(queue.kAll)), ElementsAre(2, 1));
}

// Counts the predicate's calls, which bound the work, where a clock would flake.
TEST(Queues, TakingAFewFromTheFrontLooksAtNoMore) {
  LinkedBlockingQueue linked;
  ArrayBlockingQueue fair(5000, true);
  PriorityBlockingQueue priority;
  ScheduledThreadPoolExecutor timers({.thread_factory = no_threads()});
  for (int i = 0; i < 5000; ++i) {
    for (BlockingQueue* queue : std::initializer_list<BlockingQueue*>{&linked, &fair, &priority})
      queue->put(numbered(i));
    timers.schedule(labelled({.id = 4999 - i}, [] {}), 1h * (5000 - i));
  }
  for (BlockingQueue* queue :
       std::initializer_list<BlockingQueue*>{&linked, &fair, &priority, &timers.get_queue()}) {
    int looks = 0;
    for (std::int64_t first = 0; first < 4800; first += 3) {
      ASSERT_THAT(ids_of(queue->remove_if([&](const Task&) { return ++looks > 0; }, 3)),
                  ElementsAre(first, first + 1, first + 2));
    }
    EXPECT_EQ(looks, 4800);
  }
}

TEST(PriorityQueue, AgreesWithAStableSortThroughRandomUse) {
  for (const int priorities : {3, 200, 100'000}) {
    std::mt19937 dice(priorities);
    PriorityBlockingQueue queue;
    std::multimap<std::int64_t, std::int64_t> model;
    for (std::int64_t id = 0; id < 6000; ++id) {
      const auto priority = static_cast<std::int64_t>(dice() % priorities);
      queue.put(numbered(id, priority));
      model.emplace(priority, id);
      if (dice() % 3 == 0) {
        ASSERT_EQ(queue.poll().label().id, model.extract(model.begin()).mapped());
      }
      if (id % 1000 != 999) continue;
      queue.remove_if([](const Task& task) { return task.label().id % 3 == 0; },
                      BlockingQueue::kAll);
      std::erase_if(model, [](const auto& entry) { return entry.second % 3 == 0; });
    }
    const auto ids = std::views::values(model);
    EXPECT_EQ(ids_of(queue.drain(BlockingQueue::kAll)), std::vector(ids.begin(), ids.end()));
  }
}

TEST(FifoQueue, RemovalKeepsTheOrderAcrossSegments) {
  std::mt19937 dice(1);
  LinkedBlockingQueue queue;
  std::vector<std::pair<std::int64_t, Ticket>> model;
  for (std::int64_t id = 0; id < 8000; ++id) {
    Task task = numbered(id);
    model.emplace_back(id, task.ticket());
    queue.put(std::move(task));
    if (dice() % 4 != 0) continue;
    const auto chosen = model.begin() + static_cast<std::ptrdiff_t>(dice() % model.size());
    ASSERT_EQ(queue.remove(chosen->second).label().id, chosen->first);
    model.erase(chosen);
  }
  const auto ids = std::views::keys(model);
  EXPECT_EQ(ids_of(queue.drain(BlockingQueue::kAll)), std::vector(ids.begin(), ids.end()));
}

}  // namespace
}  // namespace juc
