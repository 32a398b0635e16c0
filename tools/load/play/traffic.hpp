// When each task arrives, and how long its parts take.
//
// Every draw is a function of the seed and the task's number alone. So each setting of a pool, and
// the JDK, meet the same tasks, whichever of them they reject.
#pragma once

#include <cstdint>
#include <vector>

#include "model/load.hpp"
#include "tools/load/play/time.hpp"

namespace poolprobe::load {

std::vector<Nanos> phase_ends(const Load& load);

// A cursor over the tasks, in order of arrival. The load must outlive it.
class Arrivals {
 public:
  Arrivals(const Load& load, std::uint64_t seed);

  bool are_over() const { return time_ == kEndOfTime; }
  void advance();

  // Of the task at the cursor. Numbers start at 0.
  Nanos time() const { return time_; }
  std::int64_t number() const { return number_; }

  // Of any task.
  Nanos length_of(std::int64_t task, std::size_t part) const;

 private:
  double uniform(std::int64_t task, std::size_t stream) const;
  double next_offset(const Load::Phase& phase);

  const Load& load_;
  const std::uint64_t key_;
  const std::vector<Nanos> ends_;
  std::size_t phase_ = 0;
  std::int64_t draws_ = 0;
  std::int64_t first_of_phase_ = 0;
  double offset_ = 0;  // seconds into the phase
  std::int64_t number_ = -1;
  Nanos time_ = 0;
};

}  // namespace poolprobe::load
