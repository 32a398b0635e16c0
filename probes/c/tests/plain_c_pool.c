// A subject in plain C. Its pool runs each task on the caller, between two hooks.
#include <poolprobe.h>
#include <string.h>

struct pool {
  int64_t before_execute;
  int64_t after_execute;
  int is_shut_down;
};

static int64_t ask(int64_t handle, const char* name) {
  poolprobe_values* reply = poolprobe_call(handle, name, NULL);
  const int64_t result = poolprobe_integer(reply, "result", 0);
  poolprobe_free(reply);
  return result;
}

// Runs a job or a hook. If that throws, it adds the exception to `thrown` and returns 0.
static int run(int64_t handle, const poolprobe_values* arguments, poolprobe_values* thrown) {
  poolprobe_values* reply = poolprobe_call(handle, "run", arguments);
  const int threw = poolprobe_count(reply, "exception") > 0;
  if (threw) poolprobe_add_integer(thrown, "exception", poolprobe_integer(reply, "exception", 0));
  poolprobe_free(reply);
  return !threw;
}

static void execute(const struct pool* pool, const poolprobe_values* arguments,
                    poolprobe_values* reply) {
  if (pool->is_shut_down) {
    poolprobe_add_text(reply, "threw", "RejectedExecutionException");
  } else if (run(pool->before_execute, arguments, reply)) {
    poolprobe_values* outcome = poolprobe_new();
    poolprobe_add_integer(outcome, "task", poolprobe_integer(arguments, "task", 0));
    run(poolprobe_integer(arguments, "job", 0), NULL, outcome);
    run(pool->after_execute, outcome, reply);
    poolprobe_free(outcome);
  }
}

static int handle(void* data, const char* name, const poolprobe_values* arguments,
                  poolprobe_values* reply) {
  struct pool* pool = data;  // one is enough here; `pool` in the arguments would tell several apart
  if (strcmp(name, "create") == 0) {
    const int64_t context = poolprobe_integer(arguments, "context", 0);
    *pool = (struct pool){ask(context, "before_execute"), ask(context, "after_execute"), 0};
    poolprobe_add_integer(reply, "result", 1);
  } else if (strcmp(name, "execute") == 0) {
    execute(pool, arguments, reply);
  } else if (strcmp(name, "shutdown") == 0) {
    pool->is_shut_down = 1;
  } else {
    return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  struct pool pool;
  return poolprobe_main(POOLPROBE_INTERFACE, argc, argv, NULL, handle, &pool);
}
