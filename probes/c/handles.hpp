// The runner's objects that a subject holds by number. No number is used twice, so a stale one is
// caught. Safe from any thread.
#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "c/values.hpp"

namespace poolprobe::foreign {

using Handle = std::int64_t;

// Answers a call; false if it has none of that name.
using Object = std::function<bool(const std::string& name, const Values& arguments, Values& reply)>;

// These handles last until no lease is left, since an exception can travel between pools.
Handle lend(Object object);
Handle lend(const std::exception_ptr& exception);
std::shared_ptr<void> lease_handles();

// This one lasts until its call `end`.
Handle lend_until_ended(Object object);

// Whatever the object throws is put in the reply.
Values call_object(Handle handle, const std::string& name, const Values& arguments);

// The exception that `values` describes, or null.
std::exception_ptr exception_in(const Values& values);

}  // namespace poolprobe::foreign
