/// @file
/// Java's Runnable.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "juc/detail/cleanup.hpp"
#include "juc/detail/disposable.hpp"
#include "juc/future.hpp"
#include "juc/identity.hpp"

namespace juc {

class Task;

namespace detail {

struct TaskAccess;

// While the first is above zero, each move of a Task calls the second. See last_resort.cpp.
extern std::atomic<int> searches_for_captured_tasks;
void note_task_moved(Task& task) noexcept;

template <class F>
Abandonable* stage_of(const F& function) {
  if constexpr (requires { function.juc_stage(); }) {
    return function.juc_stage();
  } else {
    return nullptr;
  }
}

}  // namespace detail

/// A move-only function that takes nothing, with an identity.
///
/// A trivially copyable function of up to 24 bytes is stored in place, and any other in a block of
/// its own. So moving a Task, as queues do under their locks, runs none of your code. A Task that
/// was moved from is empty. Like any value, one Task is for one thread at a time.
class Task {
 public:
  /// An empty task, which stands for null.
  Task() noexcept = default;

  /// Stores `function`. A FutureTask keeps its own ticket; any other function gets a new one.
  /// Throws IllegalArgumentException for a null pointer or an empty std::function.
  template <class F, class Stored = std::decay_t<F>>
    requires(!std::is_same_v<Stored, Task> && std::is_invocable_v<Stored&>)
  Task(F&& function) {
    const detail::FutureState* future = detail::future_of<Stored>(function);
    ticket_ = future != nullptr ? future->ticket() : Ticket::issue();
    store<Stored>(std::forward<F>(function));
  }

  /// `task` with another ticket. Tasks that share a ticket are the same task to `remove`.
  Task(Task task, Ticket ticket) noexcept : Task(std::move(task)) { ticket_ = ticket; }

  /// The task that completes `future`, like the one that a pool queues for it.
  static Task of(const AnyFuture& future) { return detail::FutureRunner{future.juc_state()}; }

  /// Leaves `other` empty.
  Task(Task&& other) noexcept {
    take_from(other);
    if (detail::searches_for_captured_tasks.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      detail::note_task_moved(*this);
    }
  }

  /// Destroys the present function, and leaves `other` empty.
  Task& operator=(Task&& other) noexcept {
    if (this != &other) {
      reset();
      take_from(other);
    }
    return *this;
  }

  /// Destroys the function.
  ~Task() { reset(); }

  /// False if it is empty.
  explicit operator bool() const noexcept { return kind_ != nullptr; }

  /// Runs the function, which may be run again. The task must not be empty.
  void operator()() { kind_->run(storage_); }

  /// Destroys the function and leaves the task empty.
  void reset() noexcept {
    const Kind* kind = std::exchange(kind_, nullptr);
    if (kind != nullptr && kind->destroy != nullptr) kind->destroy(storage_);
  }

  /// Its identity, for `remove`.
  Ticket ticket() const noexcept { return ticket_; }
  /// What `labelled` gave its function, or zeros.
  Label label() const { return kind_ != nullptr ? kind_->label(storage_) : Label{}; }

  /// The future that this task completes, if it came from `submit` or is a FutureTask.
  std::optional<AnyFuture> future() const {
    detail::FutureState* state = juc_future_if_any();
    return state != nullptr ? std::optional(AnyFuture(detail::FutureRef(*state))) : std::nullopt;
  }

  Label juc_label() const { return label(); }
  detail::FutureState* juc_future_if_any() const {
    return kind_ != nullptr ? kind_->future(storage_) : nullptr;
  }

 private:
  friend struct detail::TaskAccess;

  static constexpr std::size_t kInlineBytes = 24;

  // What can be done with the stored function. A null `destroy` means "nothing", which saves an
  // indirect call for most lambdas.
  struct Kind {
    void (*run)(void*);
    void (*destroy)(void*) noexcept;
    Label (*label)(const void*);
    detail::FutureState* (*future)(const void*);
    detail::Abandonable* (*stage)(const void*);
    void (*move)(void*, bool& is_moving);  // to a new box; null if it cannot have captured a Task
  };

  // Whether copying its bytes moves it. The library's own functions say so by naming themselves.
  template <class F>
  static constexpr bool kFitsInline = sizeof(F) <= kInlineBytes && alignof(F) <= alignof(void*) &&
                                      (std::is_trivially_copyable_v<F> || requires {
                                        requires std::is_same_v<typename F::juc_moves_as_bytes, F>;
                                      });

  // Only a function with a destructor can hold further tasks.
  template <class F>
  struct Box final : std::conditional_t<std::is_trivially_destructible_v<F>, detail::Cached,
                                        detail::Disposable> {
    template <class Source>
    Box(std::in_place_t, Source&& source) : function(std::forward<Source>(source)) {}
    F function;
  };

  template <class F>
  static F& stored(const void* storage) {
    void* bytes = const_cast<void*>(storage);
    if constexpr (kFitsInline<F>) {
      return *std::launder(static_cast<F*>(bytes));
    } else {
      return (*static_cast<Box<F>**>(bytes))->function;
    }
  }

  template <class F>
  static constexpr Kind make_kind() {
    Kind kind{};
    kind.run = [](void* storage) { static_cast<void>(stored<F>(storage)()); };
    kind.label = [](const void* storage) { return detail::label_of(stored<F>(storage)); };
    kind.future = [](const void* storage) { return detail::future_of(stored<F>(storage)); };
    kind.stage = [](const void* storage) { return detail::stage_of(stored<F>(storage)); };
    if constexpr (!kFitsInline<F> && std::is_trivially_destructible_v<F>) {
      kind.destroy = [](void* storage) noexcept { delete *static_cast<Box<F>**>(storage); };
    } else if constexpr (!kFitsInline<F>) {
      kind.destroy = [](void* storage) noexcept { (*static_cast<Box<F>**>(storage))->dispose(); };
    } else if constexpr (!std::is_trivially_copyable_v<F>) {
      kind.destroy = [](void* storage) noexcept { stored<F>(storage).~F(); };
    }
    if constexpr (!kFitsInline<F> && !std::is_copy_constructible_v<F> &&
                  std::is_move_constructible_v<F>) {
      kind.move = [](void* storage, bool& is_moving) {
        auto*& box = *static_cast<Box<F>**>(storage);
        is_moving = true;
        const detail::Cleanup however_it_ends([&is_moving] { is_moving = false; });
        auto* moved = new Box<F>(std::in_place, std::move(box->function));
        is_moving = false;
        kKind<F>.destroy(storage);
        box = moved;
      };
    }
    return kind;
  }

  template <class F>
  static const Kind kKind;

  template <class F, class Source>
  void store(Source&& function) {
    detail::require_not_empty<F>(function);
    if constexpr (kFitsInline<F>) {
      ::new (static_cast<void*>(storage_)) F(std::forward<Source>(function));
    } else {
      ::new (static_cast<void*>(storage_))
          Box<F>*(new Box<F>(std::in_place, std::forward<Source>(function)));
    }
    kind_ = &kKind<F>;
  }

  [[gnu::always_inline]] void take_from(Task& other) noexcept {
    kind_ = std::exchange(other.kind_, nullptr);
    ticket_ = other.ticket_;
    std::memcpy(storage_, other.storage_, kInlineBytes);
  }

  const Kind* kind_ = nullptr;
  Ticket ticket_;
  alignas(void*) std::byte storage_[kInlineBytes]{};
};

/// @cond
template <class F>
constinit const Task::Kind Task::kKind = Task::make_kind<F>();
/// @endcond

namespace detail {

struct TaskAccess {
  // The task must hold an F.
  template <class F>
  static F& function_in(const Task& task) {
    return Task::stored<F>(task.storage_);
  }

  // Only for an F whose tasks are all made in this module.
  template <class F>
  static bool holds(const Task& task) {
    return task.kind_ == &Task::kKind<F>;
  }

  // A move into raw memory that no search for captured tasks hears of.
  [[gnu::always_inline]] static void move_to(Task* to, Task& from) {
    (::new (to) Task)->take_from(from);
  }

  // Moves tasks as bytes. What was at `to` must need no destructor, nor does what is left at
  // `from`.
  static void relocate(Task* to, Task* from, std::size_t count) {
    std::memmove(static_cast<void*>(to), static_cast<void*>(from), count * sizeof(Task));
  }

  static Abandonable* stage_of(const Task& task) {
    return task ? task.kind_->stage(task.storage_) : nullptr;
  }

  // `is_moving` is true while the function's move constructor runs.
  static void move_function(Task& task, bool& is_moving) {
    if (task && task.kind_->move != nullptr) task.kind_->move(task.storage_, is_moving);
  }
};

}  // namespace detail

/// What can be known of a task that someone else holds.
struct TaskInfo {
  /// Reads these from `task`.
  explicit TaskInfo(const Task& task)
      : ticket(task.ticket()), label(task.label()), future(task.future()) {}

  Ticket ticket;                    ///< See Task::ticket.
  Label label;                      ///< See Task::label.
  std::optional<AnyFuture> future;  ///< See Task::future.
};

/// Gets a task on the thread that submits it, and returns what is to run in its place: usually a
/// lambda that sets up some context, and calls the task once. See `decorated`.
using TaskDecorator = std::function<Task(Task)>;

/// What `decorator` makes of `task`, with the ticket, label and future of `task`. So `remove`,
/// `purge`, hooks, a priority queue and `stop_gracefully` treat it as they would the task itself.
/// Throws IllegalArgumentException if either task is empty.
Task decorated(Task task, const TaskDecorator& decorator);

}  // namespace juc
