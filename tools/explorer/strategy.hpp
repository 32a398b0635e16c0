// Ways to choose who runs next.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace poolprobe::explorer {

// Stands among the threads for "time jumps to the next deadline".
constexpr int kTimePasses = -1;

// A point with more than one way on.
struct Decision {
  // Option 0 is to carry on. The first `free` options cost no preemption.
  std::vector<int> options;
  std::size_t free = 1;
  // Equal for two points that differ only in the order of independent operations.
  std::uint64_t state = 0;
};

class Strategy {
 public:
  virtual ~Strategy() = default;
  // Prepares a run. False when there are no more.
  virtual bool next_schedule() = 0;
  virtual std::size_t choose(const Decision& decision) = 0;
};

// Every schedule with at most `bound` preemptions, depth first. It does not branch again from a
// state that it has already reached with as few.
class Exhaustive final : public Strategy {
 public:
  explicit Exhaustive(int bound) : bound_(bound) {}

  bool next_schedule() override;
  std::size_t choose(const Decision& decision) override;
  // If not, a finished search has covered every schedule there is.
  bool bound_mattered() const { return bound_mattered_; }

 private:
  struct Branch {
    std::size_t decision;  // its number in the run
    std::size_t taken;
    std::size_t count;
  };

  bool is_new(std::uint64_t state);

  const int bound_;
  bool started_ = false;
  bool bound_mattered_ = false;
  std::vector<Branch> path_;
  std::unordered_map<std::uint64_t, int> fewest_preemptions_;

  std::size_t decisions_ = 0;
  std::size_t depth_ = 0;
  int preemptions_ = 0;
  bool on_known_ground_ = false;
};

// PCT (Burckhardt et al., ASPLOS 2010): the thread of highest random priority runs, and at a few
// random points the running one drops to the lowest.
class RandomPriorities final : public Strategy {
 public:
  RandomPriorities(std::uint64_t seed, std::uint64_t schedules) : random_(seed), left_(schedules) {}

  bool next_schedule() override;
  std::size_t choose(const Decision& decision) override;

 private:
  std::mt19937_64 random_;
  std::uint64_t left_;
  std::size_t longest_run_ = 1;

  std::size_t decisions_ = 0;
  std::vector<std::size_t> change_points_;
  std::unordered_map<int, std::int64_t> priorities_;
  std::int64_t lowest_ = 0;
};

// The choices of a run that were not option 0, by decision number.
using Choices = std::vector<std::pair<std::size_t, std::size_t>>;

std::string token_of(const Choices& choices);

class Replay final : public Strategy {
 public:
  // Throws InputError if it is not a token.
  explicit Replay(const std::string& token);

  bool next_schedule() override { return !std::exchange(started_, true); }
  std::size_t choose(const Decision& decision) override;
  // False if the token is for another scenario or another build.
  bool fitted() const { return next_ == choices_.size(); }

 private:
  Choices choices_;
  bool started_ = false;
  std::size_t decisions_ = 0;
  std::size_t next_ = 0;
};

}  // namespace poolprobe::explorer
