#include "c/objects.hpp"

namespace poolprobe::foreign {
namespace {

// An object whose only call is `run`.
Handle lend_function(std::function<void(const Values& arguments, Values& reply)> function) {
  return lend([function = std::move(function)](const std::string& name, const Values& arguments,
                                               Values& reply) {
    if (name == "run") function(arguments, reply);
    return name == "run";
  });
}

Handle lend_thread(std::shared_ptr<runner::WorkerThread> thread) {
  return lend_until_ended([thread = std::move(thread)](const std::string& name,
                                                       const Values& arguments, Values& reply) {
    if (name == "name") {
      reply.add("result", thread->name());
    } else if (name == "must_fail_to_start") {
      reply.add("result", thread->must_fail_to_start() ? 1 : 0);
    } else if (name == "enter") {
      thread->enter();
    } else if (name == "uncaught") {
      thread->uncaught(exception_in(arguments));
    } else {
      return name == "end";
    }
    return true;
  });
}

Handle lend_task_hook(std::function<void(runner::JobId)> hook) {
  return lend_function([hook = std::move(hook)](const Values& arguments, Values&) {
    hook(arguments.integer("task"));
  });
}

std::optional<Values::Value> read_setting(runner::Context& context, const std::string& name) {
  if (name == "kind") return context.kind();
  if (name == "core") return context.core();
  if (name == "max") return context.max();
  if (name == "keep_alive_ns") return context.keep_alive().nanos();
  if (name == "allow_core_timeout") return context.allow_core_timeout() ? 1 : 0;
  if (name == "queue") return context.queue();
  if (name == "fair") return context.fair() ? 1 : 0;
  if (name == "policy") return context.policy();
  return std::nullopt;
}

std::optional<Handle> lend_hook(runner::Context& context, const std::string& name,
                                const RequeueByNumber& requeue) {
  if (name == "thread_factory") return lend_factory(context.thread_factory());
  if (name == "terminated") return lend_action(context.terminated());
  if (name == "before_take") {
    return lend_action([hook = context.before_take()] {
      if (hook) hook();
    });
  }
  if (name == "before_execute") return lend_task_hook(context.before_execute());
  if (name == "after_offer") return lend_task_hook(context.after_offer());
  if (name == "before_remove") return lend_task_hook(context.before_remove());
  if (name == "after_execute") {
    return lend_function([hook = context.after_execute()](const Values& arguments, Values&) {
      hook(arguments.integer("task"), exception_in(arguments));
    });
  }
  if (name == "before_offer") {
    return lend_function([hook = context.before_offer()](const Values& arguments, Values& reply) {
      reply.add("result", hook(arguments.integer("task")) ? 1 : 0);
    });
  }
  if (name == "rejected") {
    return lend_function([hook = context.rejected(), requeue](const Values& arguments, Values&) {
      hook(
          arguments.integer("task"), arguments.integer("is_future") != 0,
          [&](runner::Timeout timeout) { return requeue(arguments.integer("rejected"), timeout); });
    });
  }
  return std::nullopt;
}

}  // namespace

Handle lend_context(runner::Context& context, RequeueByNumber requeue) {
  return lend([&context, requeue = std::move(requeue)](const std::string& name, const Values&,
                                                       Values& reply) {
    if (name == "capacity") {
      if (const std::optional<int> capacity = context.capacity()) reply.add("result", *capacity);
    } else if (auto setting = read_setting(context, name)) {
      reply.add("result", std::move(*setting));
    } else if (const std::optional<Handle> hook = lend_hook(context, name, requeue)) {
      reply.add("result", *hook);
    } else {
      return false;
    }
    return true;
  });
}

Handle lend_job(runner::Job job) {
  return lend_function(
      [job = std::move(job)](const Values&, Values& reply) { reply.add("result", job()); });
}

Handle lend_factory(runner::ThreadMaker make) {
  return lend_function([make = std::move(make)](const Values&, Values& reply) {
    if (auto thread = make()) reply.add("result", lend_thread(std::move(thread)));
  });
}

Handle lend_action(std::function<void()> action) {
  return lend_function([action = std::move(action)](const Values&, Values&) { action(); });
}

}  // namespace poolprobe::foreign
