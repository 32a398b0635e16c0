// The runner for a pool in any language that can call C. See docs/other-languages.md.
//
// Calls go both ways as a name and some values. The runner calls your handler for each step on a
// pool, and you call the runner's objects (contexts, jobs, hooks and threads) by their handles.
// A misuse, such as a stale handle or a value that is not there, is named on stderr and ends the
// process with status 2.
#ifndef POOLPROBE_H
#define POOLPROBE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Rises, with the library's soname, when a change would break a subject. New calls and keys do not.
#define POOLPROBE_INTERFACE 1

// NOLINTBEGIN(modernize-use-using): this is C.

// For each key, a list of integers and UTF-8 texts; most hold one. Booleans are 0 and 1.
// One thread at a time may use it. For reading, NULL is an empty one.
typedef struct poolprobe_values poolprobe_values;

// Makes the call `name` on your pool and fills in `reply`. Returns 0 for a call that it does not
// know, which is then unsupported, and otherwise 1. Several threads call it at once, it may block,
// and it may be called again from a job that it runs. Its arguments last until it returns.
typedef int (*poolprobe_handler)(void* data, const char* name, const poolprobe_values* arguments,
                                 poolprobe_values* reply);

// NOLINTEND(modernize-use-using)

// The whole of a subject's main(): runs `PROGRAM FILE` or `PROGRAM --serve`, and returns the exit
// status. It may also end the process itself, once it has answered. Pass POOLPROBE_INTERFACE first.
int poolprobe_main(int interface_version, int argc, char** argv, const poolprobe_values* options,
                   poolprobe_handler handler, void* data);

// Makes the call `name` on one of the runner's objects, on this thread. Free the reply.
poolprobe_values* poolprobe_call(int64_t handle, const char* name,
                                 const poolprobe_values* arguments);

poolprobe_values* poolprobe_new(void);
void poolprobe_free(poolprobe_values* values);

// These append to the key's list, and copy their texts.
void poolprobe_add_integer(poolprobe_values* values, const char* key, int64_t integer);
void poolprobe_add_text(poolprobe_values* values, const char* key, const char* text);

// 0 if the key is absent.
size_t poolprobe_count(const poolprobe_values* values, const char* key);
int64_t poolprobe_integer(const poolprobe_values* values, const char* key, size_t index);
// The text lasts as long as `values`.
const char* poolprobe_text(const poolprobe_values* values, const char* key, size_t index);

#ifdef __cplusplus
}
#endif

#endif  // POOLPROBE_H
