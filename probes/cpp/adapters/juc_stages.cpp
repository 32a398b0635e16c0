// A scenario's stages as juc's CompletableFuture.
#include <algorithm>
#include <set>

#include "adapters/juc_pool.hpp"

namespace poolprobe::runner {

namespace {

// Java's stages can all be mixed, since a void one has the value null. So here each has a pointer
// to a text, and a void one is read as if it had a null pointer, which is how juc keeps it.
using Text = const void*;
using TextStage = juc::CompletableFuture<Text>;

Text kept(const std::string& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return &*texts->insert(text).first;
}

StageValue value_of(Text text) {
  return text != nullptr ? StageValue(*static_cast<const std::string*>(text)) : std::nullopt;
}

class JucStage final : public Stage {
 public:
  JucStage(const juc::AnyCompletableFuture& made, juc::ScheduledExecutorService& its_scheduler)
      : stage(made.juc_stage()), scheduler(its_scheduler) {}

  bool complete(const std::string& value) override { return stage.complete(kept(value)); }
  bool complete_exceptionally(std::exception_ptr failure) override {
    return stage.complete_exceptionally(failure);
  }
  bool cancel(bool interrupt) override { return stage.cancel(interrupt); }
  StageValue get(Timeout timeout) override {
    return value_of(stage.get(timeout.value_or(juc::Duration::forever())));
  }
  StageValue join() override { return value_of(stage.join()); }
  StageValue get_now(const StageValue& if_absent) override {
    return value_of(stage.get_now(if_absent ? kept(*if_absent) : nullptr));
  }
  void or_timeout(juc::Duration timeout) override { stage.or_timeout(timeout, scheduler); }
  void complete_on_timeout(const std::string& value, juc::Duration timeout) override {
    stage.complete_on_timeout(kept(value), timeout, scheduler);
  }
  bool is_done() override { return stage.is_done(); }
  std::exception_ptr failure() override { return stage.exception_now(); }

  const TextStage stage;
  juc::ScheduledExecutorService& scheduler;
};

const TextStage& stage_in(const StagePtr& stage) { return static_cast<JucStage&>(*stage).stage; }

StageOrder::Argument argument_of(Text text) { return value_of(text); }
StageOrder::Argument argument_of(const Text* text) { return value_of(text ? *text : nullptr); }
StageOrder::Argument argument_of(const std::exception_ptr& failure) { return failure; }

// These two take whatever arguments the op has. Neither holds a stage, as a Java lambda may.
auto giving_a_text(const StageOrder& order) {
  return juc::labelled({order.id, order.priority}, [call = order.call](const auto&... given) {
    return kept(call({argument_of(given)...}));
  });
}

auto giving_a_stage(const StageOrder& order) {
  return juc::labelled({order.id, order.priority},
                       [call = order.call, returned = order.returned](const auto& given) {
                         call({argument_of(given)});
                         return stage_in(returned());
                       });
}

// Calls a method of the first source, in its plain or its async form.
#define POOLPROBE_OP(method, ...)                                        \
  if (order.op == #method) {                                             \
    return order.is_async ? sources[0].method##_async(__VA_ARGS__, pool) \
                          : sources[0].method(__VA_ARGS__);              \
  }

juc::AnyCompletableFuture make(const StageOrder& order, juc::Executor& pool) {
  std::vector<TextStage> sources;
  std::ranges::transform(order.sources, std::back_inserter(sources), stage_in);
  if (order.op == "new") return TextStage();
  if (order.op == "copy") return sources[0].copy();
  if (order.op == "all_of") return juc::all_of(sources);
  if (order.op == "any_of") return juc::any_of(sources);
  const auto function = giving_a_text(order);
  if (order.op == "supply_async") return juc::supply_async(function, pool);
  if (order.op == "run_async") return juc::run_async(function, pool);
  POOLPROBE_OP(then_apply, function)
  POOLPROBE_OP(then_accept, function)
  POOLPROBE_OP(then_run, function)
  POOLPROBE_OP(then_compose, giving_a_stage(order))
  POOLPROBE_OP(handle, function)
  POOLPROBE_OP(when_complete, function)
  POOLPROBE_OP(exceptionally, function)
  POOLPROBE_OP(exceptionally_compose, giving_a_stage(order))
  POOLPROBE_OP(then_combine, sources[1], function)
  POOLPROBE_OP(then_accept_both, sources[1], function)
  POOLPROBE_OP(run_after_both, sources[1], function)
  POOLPROBE_OP(apply_to_either, sources[1], function)
  POOLPROBE_OP(accept_either, sources[1], function)
  POOLPROBE_OP(run_after_either, sources[1], function)
  throw Unsupported("stage op " + order.op);
}

#undef POOLPROBE_OP

}  // namespace

StagePtr JucPool::make_stage(const StageOrder& order) {
  juc::ScheduledExecutorService& scheduler = context_.stage_scheduler();
  if (!order.delay) return std::make_shared<JucStage>(make(order, *service_), scheduler);
  juc::DelayedExecutor delayed = juc::delayed_executor(*order.delay, *service_, scheduler);
  return std::make_shared<JucStage>(make(order, delayed), scheduler);
}

}  // namespace poolprobe::runner
