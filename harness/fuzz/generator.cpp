#include "harness/fuzz/generator.hpp"

#include <fmt/format.h>

#include <optional>

#include "harness/fuzz/moves.hpp"
#include "harness/fuzz/shapes.hpp"

namespace poolprobe::fuzz {
namespace {

using Move = void (*)(Draft&, PoolPlan&);

struct WeightedMove {
  Move move;
  int weight;
  std::optional<Theme> only_in;
};

constexpr WeightedMove kMoves[] = {
    {execute_again, 2},
    {schedule_timer, 30},
    {insert_directly, 2},
    {invoke_one, 3},
    {cancel_future, 9},
    {use_future, 6},
    {remove_task, 5},
    {read_queue, 2},
    {interrupt_thread, 4},
    {resize, 9},
    {change_timeouts, 3},
    {change_policy, 4},
    {prestart, 3},
    {shut_down, 6},
    {stop_now, 4},
    {after_stop, 4},
    {schedule_timer, 25, Theme::timers},
    {cancel_future, 10, Theme::timers},
    {shut_down, 6, Theme::timers},
    {pin_submitter, 16, Theme::pinned_submitters},
    {insert_directly, 16, Theme::blocking_queue_calls},
    {await_queue, 8, Theme::blocking_queue_calls},
    {invoke_several, 14, Theme::bursts},
    {take_completion, 14, Theme::completion_service},
    {use_semaphore, 12, Theme::semaphore},
};

// Each scenario leaves some moves out and doubles others, so that rare ones get to meet.
std::vector<Move> choose_moves(Draft& draft) {
  std::vector<Move> moves(30, hand_over);
  moves.insert(moves.end(), 20, open_gate);
  for (const auto& [move, weight, only_in] : kMoves) {
    const int factor = only_in ? int{*only_in == draft.theme} : draft.dice.one_of({0, 1, 1, 2});
    moves.insert(moves.end(), static_cast<std::size_t>(weight) * factor, move);
  }
  return moves;
}

void add_steps(Draft& draft) {
  Dice& dice = draft.dice;
  PoolPlan& first = draft.pools.front();
  if (draft.theme == Theme::pinned_submitters && dice.percent(30)) {
    pin_submitter(draft, first);
  } else if (dice.percent(20)) {
    start_agent(draft, first);
  }
  for (int count = dice.between(draft.tasks.empty() ? 0 : 1, 3); count > 0; --count)
    hand_over(draft, first);
  std::vector<Move> moves = choose_moves(draft);
  const Json& steps = draft.scenario["steps"];
  const std::size_t length = (1 + draft.pools.size()) * dice.between(6, 20);
  while (steps.size() < length) {
    PoolPlan& pool = dice.percent(60) ? first : draft.pools.back();
    const Move move = dice.one_of(moves);
    // Little can happen in a pool that is shut down at once.
    const bool too_early =
        (move == shut_down || move == stop_now) && pool.handed < 2 && dice.percent(80);
    if (!too_early) move(draft, pool);
  }
  // What was queued or lost shows only once the tasks have run.
  while (!draft.closed_gates.empty() && dice.percent(80)) open_gate(draft, first);
}

// Arguments that the constructor may refuse.
Json constructor_trial(Dice& dice) {
  return {{"pool",
           {{"core", dice.between(-1, 2)},
            {"max", dice.between(0, 3)},
            {"keep_alive_ms", dice.one_of({-1, 0, kHourMs, kHourMs})},
            {"allow_core_timeout", dice.percent(50)},
            {"queue", dice.one_of({"linked", "array", "priority"})},
            {"capacity", dice.between(0, 3)},
            {"as", "constructor"}}},
          {"steps", Json::array({{{"do", "execute"}, {"task", "A"}, {"as", "execute"}}})}};
}

}  // namespace

Shape shape_of(Shape asked, std::uint64_t number) {
  if (asked != Shape::mixed) return asked;
  if (number % 10 == 3) return Shape::graph;
  return number % 10 == 0 ? Shape::wide : number % 50 == 25 ? Shape::timed : Shape::plain;
}

Scenario generate(std::uint64_t seed, std::uint64_t number, Shape shape) {
  Draft draft(seed, number);
  shape = shape_of(shape, number);
  if (shape == Shape::wide) {
    draft.dice.one_of({write_backlog, write_backlog, write_backlog, write_backlog, write_waiters,
                       write_waiters, write_waiters, write_timers, write_timers,
                       write_crowd})(draft);
  } else if (shape == Shape::timed) {
    draft.dice.one_of({write_timeouts, write_timeouts, write_keep_alives, write_series})(draft);
  } else if (shape == Shape::graph) {
    write_graph(draft);
  } else if (draft.dice.percent(1)) {
    draft.scenario = constructor_trial(draft.dice);
  } else {
    set_up(draft);
    add_steps(draft);
  }
  const std::string title = fmt::format("Scenario {} of seed {}", number, seed);
  draft.scenario["title"] = title;
  draft.scenario["basis"] = "implementation";
  return parse_scenario(draft.scenario.dump(), title);
}

}  // namespace poolprobe::fuzz
