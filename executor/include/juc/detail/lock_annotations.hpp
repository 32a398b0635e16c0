// Lock rules that clang checks under -Wthread-safety. Other compilers see nothing.
#pragma once

#if defined(__clang__)
#define JUC_LOCK_RULE(rule) __attribute__((rule))
#else
#define JUC_LOCK_RULE(rule)
#endif

// On data: it is read and written only with this lock held.
#define JUC_GUARDED_BY(...) JUC_LOCK_RULE(guarded_by(__VA_ARGS__))

// On a function: its caller must hold these locks, or must not.
#define JUC_REQUIRES(...) JUC_LOCK_RULE(requires_capability(__VA_ARGS__))
#define JUC_EXCLUDES(...) JUC_LOCK_RULE(locks_excluded(__VA_ARGS__))

// For the classes that are locks, or that hold one for a scope.
#define JUC_LOCKABLE JUC_LOCK_RULE(capability("mutex"))
#define JUC_SCOPED_LOCKABLE JUC_LOCK_RULE(scoped_lockable)
#define JUC_ACQUIRES(...) JUC_LOCK_RULE(acquire_capability(__VA_ARGS__))
#define JUC_ACQUIRES_IF_TRUE JUC_LOCK_RULE(try_acquire_capability(true))
#define JUC_RELEASES(...) JUC_LOCK_RULE(release_capability(__VA_ARGS__))
#define JUC_ASSUMES_HELD JUC_LOCK_RULE(assert_capability())
