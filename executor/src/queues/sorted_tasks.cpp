#include "queues/sorted_tasks.hpp"

#include "juc/detail/cleanup.hpp"

namespace juc::detail {

SortedTasks::Runs::node_type SortedTasks::make_run() {
  if (!spare_) {
    Runs one(runs_.key_comp());
    spare_ = one.extract(one.emplace().first);
  }
  spare_.value().first = spare_.value().end = spare_.value().slots.data();
  return std::move(spare_);
}

void SortedTasks::split(Runs::iterator full) {
  Runs::node_type later = make_run();
  const Run& run = later.value();
  Entry* const middle = full->first + Run::kSlots / 2;
  run.end = std::move(middle, std::exchange(full->end, middle), run.first);
  Cleanup if_the_comparator_throws([&] { full->end = std::move(run.first, run.end, middle); });
  runs_.insert(std::next(full), std::move(later));
  if_the_comparator_throws.dismiss();
}

void SortedTasks::add(Label label, Task& task) {
  if (empty()) {
    Runs::node_type only = make_run();
    *only.value().end++ = {label, std::move(task)};
    runs_.insert(std::move(only));
    return;
  }
  auto run = runs_.upper_bound(label);
  if (run != runs_.begin()) --run;
  Entry* place =
      std::ranges::upper_bound(run->first, run->end, label, std::cref(order_), &Entry::label);
  if (place != run->first && !order_(place[-1].label, label)) {
    if (!place[-1].equals) place[-1].equals = std::make_unique<TaskRing>();
    return place[-1].equals->push_back(task);
  }
  if (run->entries().size() == Run::kSlots) {
    split(run);
    if (place > run->end) {
      const std::ptrdiff_t index = place - run->end;
      place = (++run)->first + index;
    }
  }
  if (run->end == run->slots.data() + Run::kSlots) {
    place = std::move(run->first, place, run->first - 1);
    --run->first;
  } else {
    std::move_backward(place, run->end, run->end + 1);
    ++run->end;
  }
  *place = {label, std::move(task)};
}

// For an entry whose task has been taken. False if no equal one is left to take its place.
bool SortedTasks::refill(Entry& entry) const {
  if (!entry.equals || entry.equals->empty()) {
    entry.equals.reset();
    return false;
  }
  entry.task = entry.equals->pop_front();
  entry.equals->trim();
  if (order_.custom) entry.label = entry.task.label();  // a label may point into its task
  return true;
}

Task SortedTasks::take_first() {
  const Run& run = *runs_.begin();
  Task task = std::move(run.first->task);
  if (!refill(*run.first)) ++run.first;
  if (run.first == run.end) spare_ = runs_.extract(runs_.begin());
  return task;
}

void SortedTasks::visit(const BlockingQueue::Visitor& look, std::size_t limit) const {
  for (const Run& run : runs_) {
    for (const Entry& entry : run.entries()) {
      if (limit-- == 0) return;
      look(entry.task);
      for (std::size_t i = 0; entry.equals && i < entry.equals->size() && limit > 0; ++i, --limit)
        look((*entry.equals)[i]);
    }
  }
}

}  // namespace juc::detail
