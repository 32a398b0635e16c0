// CompletableFuture. `parameter` is the number of stages in a graph, and times are for one stage.
#include "tools/bench/juc_peer.hpp"

namespace bench {
namespace {

using Stage = juc::CompletableFuture<int>;

Stage chain_from(Stage stage, int length) {
  for (int i = 0; i < length; ++i) stage = stage.then_apply([](int n) { return n + 1; });
  return stage;
}

Result on_pending(const Request& request) {
  return graphs(request, [](int size) {
    const Stage source;
    const Stage end = chain_from(source, size);
    source.complete(0);
    return end.join();
  });
}

Result async_chain(const Request& request) {
  JucPool pool(request.workers);
  return graphs(request, [&](int size) {
    const Stage source;
    Stage end = source;
    for (int i = 0; i < size; ++i) end = end.then_apply_async([](int n) { return n + 1; }, pool);
    source.complete(0);
    return end.join();
  });
}

Result fan_in(const Request& request) {
  JucPool pool(request.workers);
  return graphs(request, [&](int size) {
    std::vector<Stage> stages;
    stages.reserve(size);
    for (int i = 0; i < size; ++i)
      stages.push_back(chain_from(juc::supply_async([] { return 0; }, pool), 1));
    juc::all_of(stages).join();
    int sum = 0;
    for (const Stage& stage : stages) sum += stage.join();
    return sum;
  });
}

// One stage on a new source, which `end` then completes.
template <class Attach, class End>
Result singles(const Request& request, Attach attach, End end) {
  return each_of(request.count, [&](std::size_t) {
    const Stage source;
    const Stage stage = attach(source);
    end(source);
    require(stage.join() == 1, "the stage has its value");
  });
}

template <class Attach>
Result singles(const Request& request, Attach attach) {
  return singles(request, attach, [](const Stage& source) { source.complete(1); });
}

}  // namespace

Workloads stage_workloads() {
  using R = const Request&;
  using S = const Stage&;
  return {
      {"stage_pending", on_pending},
      {"stage_finished",
       [](R r) {
         return graphs(r,
                       [](int size) { return chain_from(juc::completed_future(0), size).join(); });
       }},
      {"stage_async", async_chain},
      {"stage_fan_in", fan_in},
      {"stage_compose",
       [](R r) {
         return singles(
             r, [](S s) { return s.then_compose([](int n) { return juc::completed_future(n); }); });
       }},
      {"stage_combine",
       [](R r) {
         return singles(r, [](S s) { return s.then_combine(s.copy(), std::multiplies()); });
       }},
      {"stage_any_of",
       [](R r) {
         const Stage long_lived;
         return singles(r, [&](S s) { return juc::any_of(s, long_lived); });
       }},
      {"stage_timeout", [](R r) { return singles(r, [](S s) { return s.or_timeout(1h); }); }},
      {"stage_failure",
       [](R r) {
         return singles(
             r, [](S s) { return chain_from(s, 1).exceptionally([](const auto&) { return 1; }); },
             [](S s) { s.complete_exceptionally(juc::IllegalStateException("failed")); });
       }},
  };
}

}  // namespace bench
