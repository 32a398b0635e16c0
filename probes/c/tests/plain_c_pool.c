// A subject in plain C. Its pool runs each task on the caller.
#include <poolprobe.h>
#include <string.h>

static int is_shut_down;

static void execute(int64_t job, poolprobe_values* reply) {
  if (is_shut_down) {
    poolprobe_add_text(reply, "threw", "RejectedExecutionException");
    return;
  }
  poolprobe_values* outcome = poolprobe_call(job, "run", NULL);
  if (poolprobe_count(outcome, "exception") > 0)
    poolprobe_add_integer(reply, "exception", poolprobe_integer(outcome, "exception", 0));
  poolprobe_free(outcome);
}

static int handle(void* data, const char* name, const poolprobe_values* arguments,
                  poolprobe_values* reply) {
  (void)data;
  if (strcmp(name, "create") == 0) {
    is_shut_down = 0;
    poolprobe_add_integer(reply, "result", 1);
  } else if (strcmp(name, "execute") == 0) {
    execute(poolprobe_integer(arguments, "job", 0), reply);
  } else if (strcmp(name, "shutdown") == 0) {
    is_shut_down = 1;
  } else {
    return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  return poolprobe_main(POOLPROBE_INTERFACE, argc, argv, NULL, handle, NULL);
}
