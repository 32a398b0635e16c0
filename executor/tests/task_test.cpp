#include <array>
#include <bit>
#include <set>

#include "support.hpp"

namespace juc {
namespace {

template <std::size_t Padding, std::size_t Alignment = 8>
void check_moves_runs_and_dies_once() {
  struct alignas(Alignment) Function {
    std::shared_ptr<int> runs;
    std::array<char, Padding> padding{};
    void operator()() const {
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(this) % Alignment, 0U);
      ++*runs;
    }
  };
  const auto runs = std::make_shared<int>(0);
  Task first = Function{runs};
  Task second = std::move(first);
  EXPECT_FALSE(first);  // NOLINT(bugprone-use-after-move): that is the promise.
  second();
  second();
  EXPECT_EQ(*runs, 2);
  EXPECT_EQ(runs.use_count(), 2);
  second = Task();
  EXPECT_EQ(runs.use_count(), 1);
}

TEST(Task, HoldsFunctionsOfAnySizeAndAlignment) {
  check_moves_runs_and_dies_once<8>();
  check_moves_runs_and_dies_once<100>();
  check_moves_runs_and_dies_once<1000>();
  check_moves_runs_and_dies_once<8, 128>();
}

TEST(Task, MovesAFunctionThatPointsIntoItself) {
  struct Anchored {
    Anchored() = default;
    Anchored(Anchored&&) noexcept {}
    void operator()() const { EXPECT_EQ(self, this); }
    const Anchored* self = this;
  };
  Task first = Anchored();
  Task(std::move(first))();
}

// If a queue copied or destroyed a capture under its lock, these would deadlock.
TEST(Task, ACaptureMayUseTheQueueWhenItIsCopiedOrDestroyed) {
  struct Gauge {
    explicit Gauge(BlockingQueue& watched) : queue(&watched) {}
    Gauge(const Gauge& other) noexcept : queue(other.queue) { queue->peek(); }
    ~Gauge() { EXPECT_LE(queue->size(), 200); }
    BlockingQueue* queue;
  };
  LinkedBlockingQueue linked;
  ArrayBlockingQueue fair(200, true);
  PriorityBlockingQueue priority;
  for (BlockingQueue* queue : std::initializer_list<BlockingQueue*>{&linked, &fair, &priority}) {
    for (int i = 0; i < 200; ++i) queue->put(labelled({.id = i}, [gauge = Gauge(*queue)] {}));
    queue->put(queue->take());
    EXPECT_EQ(
        queue->remove_if([](const Task& task) { return task.label().id % 2 == 1; }, 60).size(),
        60U);
    EXPECT_EQ(queue->drain(BlockingQueue::kAll).size(), 140U);
  }
}

TEST(Task, AnEmptyFunctionIsAnIllegalArgumentEverywhere) {
  const std::function<void()> empty;
  void (*null)() = nullptr;
  ScheduledThreadPoolExecutor timers({});
  ThreadPoolExecutor pool({});
  Task none;
  EXPECT_THROW(Task{empty}, IllegalArgumentException);
  EXPECT_THROW(Task{null}, IllegalArgumentException);
  EXPECT_THROW(labelled({}, empty), IllegalArgumentException);
  EXPECT_THROW(pool.execute(Task()), IllegalArgumentException);
  EXPECT_THROW(pool.submit(empty), IllegalArgumentException);
  EXPECT_THROW(pool.get_queue().offer(none), IllegalArgumentException);
  EXPECT_THROW(pool.get_queue().offer_for(none, 0s), IllegalArgumentException);
  EXPECT_THROW(FutureTask([] {}, empty), IllegalArgumentException);
  EXPECT_THROW(timers.try_execute(none), IllegalArgumentException);
  EXPECT_THROW(pool.set_thread_factory({}), IllegalArgumentException);
  EXPECT_THROW(pool.set_rejected_execution_handler({}), IllegalArgumentException);
  EXPECT_THROW(timers.execute(Task()), IllegalArgumentException);
  EXPECT_THROW(timers.schedule(empty, 0s), IllegalArgumentException);
  EXPECT_THROW(ThreadPoolExecutor({.queue = nullptr}), IllegalArgumentException);
  EXPECT_THROW(ThreadPoolExecutor({.thread_factory = {}}), IllegalArgumentException);
  EXPECT_THROW(ThreadPoolExecutor({.handler = {}}), IllegalArgumentException);
  EXPECT_THROW(ForwardingQueue(nullptr), IllegalArgumentException);
  EXPECT_THROW(Thread::start({}), IllegalArgumentException);
}

TEST(Ticket, IsUniqueAcrossThreadsAndReservations) {
  constexpr std::size_t kEach = 70'000;
  std::array<std::vector<Ticket>, 2> issued;
  for (auto& tickets : issued) {
    std::jthread([&] {
      while (tickets.size() < kEach) tickets.push_back(Ticket::issue());
    }).join();
  }
  std::set<Ticket> all{Ticket()};
  for (const auto& tickets : issued) all.insert(tickets.begin(), tickets.end());
  EXPECT_EQ(all.size(), 2 * kEach + 1);
}

TEST(Task, ShowsTheLabelAndFutureOfAFutureTask) {
  const FutureTask future(labelled({.id = 7, .priority = 3}, [] { return 1; }));
  const Task task = future;
  EXPECT_EQ(task.label().id, 7);
  EXPECT_EQ(task.label().priority, 3);
  EXPECT_EQ(task.ticket(), future.ticket());
  EXPECT_EQ(task.future()->ticket(), future.ticket());
  EXPECT_EQ(Task(labelled({}, future)).future()->ticket(), future.ticket());
  EXPECT_FALSE(numbered(1).future());
}

TEST(Task, HasPriorityZeroUnlessItIsLabelled) {
  EXPECT_EQ(Task([] {}).label().priority, 0);
}

// Or two copies of the library in one process would issue the same ones.
TEST(Ticket, StartsFarFromZero) {
  EXPECT_GT(std::bit_cast<std::uint64_t>(Ticket::issue()), std::uint64_t{1} << 32);
}

}  // namespace
}  // namespace juc
