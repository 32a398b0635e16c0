#include "tasks/decorated.hpp"

namespace juc {
namespace detail {
namespace {

template <class T>
Ref<T> counted_if_any(T* object) {
  return object != nullptr ? Ref<T>(*object) : Ref<T>();
}

struct StandIn {
  StandIn(Task original, const TaskDecorator& decorator, const void* decorated_by)
      : label(original.label()),
        future(counted_if_any(original.juc_future_if_any())),
        stage(counted_if_any(TaskAccess::stage_of(original))),
        owner(decorated_by),
        body(decorator(std::move(original))) {
    require_not_empty(body);
  }

  void operator()() { body(); }
  Label juc_label() const { return label; }
  FutureState* juc_future() const { return future.get(); }
  Abandonable* juc_stage() const { return stage.get(); }

  Label label;
  FutureRef future;
  Ref<Abandonable> stage;
  const void* owner;
  Task body;
};

}  // namespace

void decorate_once(Task& task, const TaskDecorator& decorator, const void* owner) {
  require_not_empty(task);
  require_not_empty(decorator);
  const bool is_decorated = owner != nullptr && TaskAccess::holds<StandIn>(task) &&
                            TaskAccess::function_in<StandIn>(task).owner == owner;
  if (is_decorated) return;
  const Ticket ticket = task.ticket();
  task = Task(StandIn(std::move(task), decorator, owner), ticket);
}

}  // namespace detail

Task decorated(Task task, const TaskDecorator& decorator) {
  detail::decorate_once(task, decorator, nullptr);
  return task;
}

}  // namespace juc
