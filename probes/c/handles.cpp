#include "c/handles.hpp"

#include <cstdio>
#include <mutex>

#include "runner/adapter.hpp"

namespace poolprobe {

// Stands for an exception of the subject's that has no equivalent in Java.
struct ForeignException : std::runtime_error {
  using runtime_error::runtime_error;
};

namespace foreign {
namespace {

struct Lent {
  std::shared_ptr<const Object> object;
  std::exception_ptr exception;
  bool lasts_until_ended = false;
};

struct HandleTable {
  std::mutex mutex;
  std::map<Handle, Lent> entries;
  Handle latest = 0;
  int leases = 0;
};

HandleTable& handle_table() {
  static auto* const table = new HandleTable;  // a subject's threads may outlive main()
  return *table;
}

Handle add_entry(Lent entry) {
  HandleTable& table = handle_table();
  const std::lock_guard lock(table.mutex);
  table.entries.emplace(++table.latest, std::move(entry));
  return table.latest;
}

Lent find_entry(Handle handle, bool is_last_use = false) {
  HandleTable& table = handle_table();
  const std::lock_guard lock(table.mutex);
  const auto found = table.entries.find(handle);
  if (found == table.entries.end()) misuse(std::to_string(handle) + " is not a live handle");
  Lent entry = found->second;
  if (is_last_use) table.entries.erase(found);
  return entry;
}

std::exception_ptr exception_named(const std::string& name, const std::string& message) {
  using std::make_exception_ptr;
  if (name == "CancellationException")
    return make_exception_ptr(juc::CancellationException(message));
  if (name == "IllegalArgumentException")
    return make_exception_ptr(juc::IllegalArgumentException(message));
  if (name == "IllegalStateException")
    return make_exception_ptr(juc::IllegalStateException(message));
  if (name == "InterruptedException") return make_exception_ptr(juc::InterruptedException(message));
  if (name == "OutOfMemoryError") return make_exception_ptr(juc::ThreadStartException(message));
  if (name == "RejectedExecutionException")
    return make_exception_ptr(juc::RejectedExecutionException(message));
  if (name == "TimeoutException") return make_exception_ptr(juc::TimeoutException());
  // The observation has only the stand-in's name, and stderr is shown with a failure.
  std::fprintf(stderr, "the pool threw %s: %s\n", name.c_str(), message.c_str());
  return make_exception_ptr(ForeignException(name + ": " + message));
}

}  // namespace

Handle lend(Object object) {
  return add_entry({.object = std::make_shared<Object>(std::move(object))});
}

Handle lend(const std::exception_ptr& exception) { return add_entry({.exception = exception}); }

Handle lend_until_ended(Object object) {
  return add_entry(
      {.object = std::make_shared<Object>(std::move(object)), .lasts_until_ended = true});
}

std::shared_ptr<void> lease_handles() {
  HandleTable& table = handle_table();
  const std::lock_guard lock(table.mutex);
  ++table.leases;
  return {nullptr, [&table](void*) {
            const std::lock_guard lock_at_end(table.mutex);
            if (--table.leases > 0) return;
            std::erase_if(table.entries,
                          [](const auto& entry) { return !entry.second.lasts_until_ended; });
          }};
}

Values call_object(Handle handle, const std::string& name, const Values& arguments) {
  const Lent entry = find_entry(handle, /*is_last_use=*/name == "end");
  Values reply;
  reply.origin = "the reply to " + name;
  try {
    if (!entry.object || !(*entry.object)(name, arguments, reply))
      misuse("handle " + std::to_string(handle) + " has no call named " + name);
  } catch (...) {
    reply.add("exception", lend(std::current_exception()));
    reply.add("message", juc::message_of(std::current_exception()));
  }
  return reply;
}

std::exception_ptr exception_in(const Values& values) {
  std::exception_ptr exception;
  if (values.has("exception")) {
    exception = find_entry(values.integer("exception")).exception;
    if (!exception) misuse("the handle under `exception` is not an exception's");
  } else if (values.has("threw")) {
    exception =
        exception_named(values.text("threw"), values.has("message") ? values.text("message") : "");
  }
  if (exception && values.has("from_task") && values.integer("from_task") != 0)
    return std::make_exception_ptr(juc::ExecutionException(exception));
  return exception;
}

}  // namespace foreign
}  // namespace poolprobe
