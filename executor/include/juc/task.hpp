// Java's Runnable: a move-only function that takes nothing, with an identity.
//
// A trivially copyable function of up to 24 bytes is stored in place, and any other in a block of
// its own. So moving a Task, as queues do under their locks, runs none of your code. A Task that
// was moved from is empty. Like any value, one Task is for one thread at a time.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "juc/detail/disposable.hpp"
#include "juc/future.hpp"
#include "juc/identity.hpp"

namespace juc {

class Task {
 public:
  Task() noexcept = default;

  // A FutureTask keeps its own ticket; any other function gets a new one.
  // Throws IllegalArgumentException for a null pointer or an empty std::function.
  template <class F, class Stored = std::decay_t<F>>
    requires(!std::is_same_v<Stored, Task> && std::is_invocable_v<Stored&>)
  Task(F&& function) {
    if constexpr (detail::HasFuture<Stored>) {
      ticket_ = function.juc_future()->ticket();
    } else {
      ticket_ = Ticket::issue();
    }
    store<Stored>(std::forward<F>(function));
  }

  // Tasks that share a ticket are the same task to `remove`.
  Task(Task task, Ticket ticket) noexcept : Task(std::move(task)) { ticket_ = ticket; }

  // The task that completes `future`, like the one that a pool queues for it.
  static Task of(const AnyFuture& future) { return detail::FutureRunner{future.juc_state()}; }

  Task(Task&& other) noexcept { take_from(other); }

  Task& operator=(Task&& other) noexcept {
    if (this != &other) {
      reset();
      take_from(other);
    }
    return *this;
  }

  ~Task() { reset(); }

  explicit operator bool() const noexcept { return kind_ != nullptr; }

  // Runs the function, which may be run again. The task must not be empty.
  void operator()() { kind_->run(storage_); }

  // Destroys the function and leaves the task empty.
  void reset() noexcept {
    const Kind* kind = std::exchange(kind_, nullptr);
    if (kind != nullptr && kind->destroy != nullptr) kind->destroy(storage_);
  }

  Ticket ticket() const noexcept { return ticket_; }
  Label label() const { return kind_ != nullptr ? kind_->label(storage_) : Label{}; }

  // The future that this task completes, if it came from `submit` or is a FutureTask.
  std::optional<AnyFuture> future() const {
    detail::FutureState* state = kind_ != nullptr ? kind_->future(storage_) : nullptr;
    return state != nullptr ? std::optional(AnyFuture(detail::FutureRef(*state))) : std::nullopt;
  }

  Label juc_label() const { return label(); }

 private:
  static constexpr std::size_t kInlineBytes = 24;

  // What can be done with the stored function. A null `destroy` means "nothing", which saves an
  // indirect call for most lambdas.
  struct Kind {
    void (*run)(void*);
    void (*destroy)(void*) noexcept;
    Label (*label)(const void*);
    detail::FutureState* (*future)(const void*);
  };

  // Whether copying its bytes moves it. A FutureRunner is one pointer.
  template <class F>
  static constexpr bool kFitsInline =
      sizeof(F) <= kInlineBytes && alignof(F) <= alignof(void*) &&
      (std::is_trivially_copyable_v<F> || std::is_same_v<F, detail::FutureRunner>);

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
    if constexpr (!kFitsInline<F> && std::is_trivially_destructible_v<F>) {
      kind.destroy = [](void* storage) noexcept { delete *static_cast<Box<F>**>(storage); };
    } else if constexpr (!kFitsInline<F>) {
      kind.destroy = [](void* storage) noexcept { (*static_cast<Box<F>**>(storage))->dispose(); };
    } else if constexpr (!std::is_trivially_copyable_v<F>) {
      kind.destroy = [](void* storage) noexcept { stored<F>(storage).~F(); };
    }
    return kind;
  }

  template <class F, class Source>
  void store(Source&& function) {
    static constexpr Kind kKind = make_kind<F>();
    detail::require_not_empty<F>(function);
    if constexpr (kFitsInline<F>) {
      ::new (static_cast<void*>(storage_)) F(std::forward<Source>(function));
    } else {
      ::new (static_cast<void*>(storage_))
          Box<F>*(new Box<F>(std::in_place, std::forward<Source>(function)));
    }
    kind_ = &kKind;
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

// What can be known of a task that someone else holds.
struct TaskInfo {
  explicit TaskInfo(const Task& task)
      : ticket(task.ticket()), label(task.label()), future(task.future()) {}

  Ticket ticket;
  Label label;
  std::optional<AnyFuture> future;
};

}  // namespace juc
