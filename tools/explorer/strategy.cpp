#include "tools/explorer/strategy.hpp"

#include <algorithm>
#include <sstream>

#include "model/scenario.hpp"

namespace poolprobe::explorer {

bool Exhaustive::next_schedule() {
  decisions_ = depth_ = 0;
  preemptions_ = 0;
  on_known_ground_ = false;
  if (!std::exchange(started_, true)) return true;
  while (!path_.empty() && ++path_.back().taken == path_.back().count) path_.pop_back();
  return !path_.empty();
}

bool Exhaustive::is_new(std::uint64_t state) {
  constexpr std::size_t kMostRemembered = 20'000'000;
  const auto known = fewest_preemptions_.find(state);
  if (known != fewest_preemptions_.end() && known->second <= preemptions_) return false;
  if (fewest_preemptions_.size() < kMostRemembered) fewest_preemptions_[state] = preemptions_;
  return true;
}

std::size_t Exhaustive::choose(const Decision& decision) {
  const std::size_t number = decisions_++;
  if (depth_ == path_.size()) {
    if (on_known_ground_) return 0;
    const std::size_t allowed = preemptions_ < bound_ ? decision.options.size() : decision.free;
    bound_mattered_ = bound_mattered_ || allowed < decision.options.size();
    if (allowed == 1) return 0;
    on_known_ground_ = !is_new(decision.state);
    if (on_known_ground_) return 0;
    path_.push_back({number, 0, allowed});
  }
  if (path_[depth_].decision != number) return 0;
  const std::size_t taken = path_[depth_++].taken;
  if (taken >= decision.free) ++preemptions_;
  return taken;
}

bool RandomPriorities::next_schedule() {
  constexpr std::uint64_t kMostChangePoints = 6;
  if (left_ == 0) return false;
  --left_;
  longest_run_ = std::max(longest_run_, std::exchange(decisions_, 0));
  change_points_.resize(1 + random_() % kMostChangePoints);
  for (std::size_t& point : change_points_) point = random_() % longest_run_;
  priorities_.clear();
  lowest_ = 0;
  return true;
}

std::size_t RandomPriorities::choose(const Decision& decision) {
  for (const int thread : decision.options) {
    if (!priorities_.contains(thread))
      priorities_[thread] = static_cast<std::int64_t>(random_() / 2);
  }
  const auto best = std::ranges::max_element(decision.options, {},
                                             [this](int thread) { return priorities_[thread]; });
  const bool is_change_point = std::ranges::count(change_points_, decisions_++) > 0;
  // Time steps back after each jump, or a periodic task would never let the scenario end.
  if (is_change_point || *best == kTimePasses) priorities_[*best] = --lowest_;
  return static_cast<std::size_t>(best - decision.options.begin());
}

std::string token_of(const Choices& choices) {
  std::string token = "s";
  for (const auto& [decision, option] : choices) {
    token += '-' + std::to_string(decision) + '.' + std::to_string(option);
  }
  return token;
}

Replay::Replay(const std::string& token) {
  std::istringstream text(token);
  text.ignore();
  for (std::size_t decision = 0, option = 0;
       text.ignore() >> decision && text.ignore() >> option;) {
    choices_.emplace_back(decision, option);
  }
  if (token_of(choices_) != token) {
    throw InputError(
        "--replay: " + Json(token).dump(-1, ' ', true, Json::error_handler_t::replace) +
        " is not a token; one looks like s-12.1-40.2");
  }
}

std::size_t Replay::choose(const Decision& decision) {
  const std::size_t number = decisions_++;
  if (fitted() || choices_[next_].first != number) return 0;
  return choices_[next_].second < decision.options.size() ? choices_[next_++].second : 0;
}

}  // namespace poolprobe::explorer
