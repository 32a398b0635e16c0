#include "model/tests/mistakes.hpp"

#include <algorithm>

#include "model/scenario.hpp"

namespace poolprobe {
namespace {

std::string double_quoted(std::string text) {
  std::replace(text.begin(), text.end(), '\'', '"');
  return text;
}

std::string with_pool(const std::string& pool) { return with_steps("", "", pool); }
std::string with_top(const std::string& top) { return with_steps("", top); }

std::string with_hook(const std::string& head,
                      const std::string& steps = "{'do': 'is_interrupted'}",
                      const std::string& pool = "") {
  return with_steps("{'do': 'execute', 'task': 'Alpha'},",
                    "'pools': {'io': {}}, 'hooks': [{" + head + ", 'steps': [" + steps + "]}],",
                    pool);
}

std::string with_body(const std::string& steps) {
  return with_steps("{'do': 'execute', 'task': 'A'},", "'tasks': {'A': [" + steps + "]},");
}

}  // namespace

std::string Mistake::text() const {
  std::string text = double_quoted(marked);
  std::erase(text, '^');
  return text;
}

std::string with_steps(const std::string& steps, const std::string& top, const std::string& pool) {
  return double_quoted("{'title': 't', " + top + "'pool': {" + pool + "}, 'steps': [" + steps +
                       "{'do': 'shutdown', 'as': 'end'}]}");
}

std::string refusal_of(const std::string& text) {
  try {
    parse_scenario(text, "f.json");
    return "accepted";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<Mistake> syntax_mistakes() {
  return {
      {"^", "the file is empty"},
      {"{'title': 't', ^'title': 'u'}", "duplicate key \"title\"; the first is on line 1"},
      {"{'a': 1, ^'\\u0061': 2}", "duplicate key \"a\""},
      {"{'steps': [1, ^]}", "no comma before a closing bracket"},
      {"{'steps': [{} ^{}]}", "or a comma"},
      {"{'steps': [1,^, 2]}", "unexpected ','"},
      {"{^title: 't'}", "need straight double quotes"},
      {"{'fair': ^True}", "lower case"},
      {"{'title': ^'t\n}", "no closing quote"},
      {"{'core': ^1e999}", "out of range"},
      {"{} ^{}", "expected end of input"},
      {"{'title': 't' ^", "unexpected end of input"},
      {"{} ^/* open", "missing closing"},
  };
}

std::vector<Mistake> shape_mistakes() {
  return {
      {"^[]", "the file must be an object, not a list"},
      {"^{'pool': {}, 'steps': []}", "needs \"title\""},
      {"{'title': ^''}", "must not be empty"},
      {with_top("'later': 1, 'format': ^2,"), "format 2 needs a later poolprobe"},
      {with_top("^'hook': [],"), "did you mean \"hooks\"?"},
      {with_top("^'options': {},"), "unknown key \"options\""},
      {with_top("'basis': ^'Contract',"), "did you mean \"contract\"?"},
      {with_top("'tasks': {^'': []},"), "a name must not be empty"},
      {with_top("'tasks': {'A': ^{'do': 'purge'}},"), "must be a list of steps, not an object"},
      {with_top("'pools': {'io': {^'as': 'x'}},"), "unknown key \"as\""},
      {with_pool("^'keepAliveTime': 1"), "did you mean \"keep_alive_ms\"?"},
      {with_pool("'policy': ^'CallerRunsPolicy'"), "did you mean \"caller_runs\"?"},
      {with_pool("'queue': ^'fifo'"), "valid here: \"linked\", \"array\""},
      {with_pool("'core': ^'2'"), "must be an integer, not the string \"2\""},
      {with_pool("'core': ^1.5"), "must be an integer, not 1.5"},
      {with_pool("'core': ^null"), "must be an integer, not null"},
      {with_pool("'core': ^2147483648"), "out of range"},
      {with_pool("'core': ^18446744073709551615"), "out of range"},
      {with_pool("'keep_alive_ms': ^-1e19"), "out of range"},
      {with_pool("'allow_core_timeout': ^1"), "must be true or false"},
      {with_pool("'kind': 'fixed', ^'max': 2"), "when \"kind\" is \"fixed\""},
      {with_pool("'kind': 'fixed', ^'capacity': 2"), "when \"kind\" is \"fixed\""},
      {with_pool("'kind': 'cached', ^'core': 2"), "does not apply"},
      {with_pool("^'fair': true"), "when \"queue\" is \"linked\""},
      {with_pool("'queue': 'synchronous', ^'capacity': 1"), "does not apply"},
      {"{'title': 't', 'pool': ^{'queue': 'array'}, 'steps': []}", "needs \"capacity\""},
      {with_steps("^'shutdown',"), "an item of \"steps\" must be an object"},
      {with_steps("^{'task': 'A'},"), "needs \"do\""},
      {with_steps("{^'Do': 'purge'},"), "did you mean \"do\"?"},
      {with_steps("{'do': ^'shutdownNow'},"), "did you mean \"shutdown_now\"?"},
      {with_steps("{'do': ^'exceute'},"), "did you mean \"execute\"?"},
      {with_steps("^{'do': 'execute'},"), "needs \"task\""},
      {with_steps("{'do': 'poll', ^'timeout': 5},"), "did you mean \"timeout_ms\"?"},
      {with_steps("{'do': 'sleep', 'ms': 1, ^'pool': 'io'},"), "unknown key \"pool\""},
      {with_steps("^{'do': 'observe', 'of': ['queue']},"), "needs \"as\""},
      {with_steps("{'do': 'observe', 'of': ^[], 'as': 'x'},"), "must not be empty"},
      {with_steps("{'do': 'observe', 'of': [^'poolSize'], 'as': 'x'},"), "\"pool_size\"?"},
      {with_steps("{'do': 'observe', 'of': ['max', ^'max'], 'as': 'x'},"), "listed twice"},
      {with_steps("^{'do': 'set'},"), "needs one of"},
      {with_steps("{'do': 'set', 'core': 1, ^'max': 2},"), "takes one setting"},
      {with_steps("{'do': 'spawn', 'thread': 'T', 'steps': ^[]},"), "must not be empty"},
      {with_steps("{'do': 'race', 'branches': ^[[{'do': 'purge'}]]},"), "2 or more"},
      {with_body("{'do': 'purge', 'runs': [^0]}"), "out of range"},
      {with_body("{'do': 'purge', 'runs': ^[]}"), "must not be empty"},
      {with_hook("'on': ^'beforeExecute'"), "did you mean \"before_execute\"?"},
      {with_hook("'on': 'new_thread', ^'task': 'Alpha'"), "does not apply"},
      {with_hook("'on': 'done', ^'pool': 'io'"), "does not apply"},
      {with_hook("'on': 'new_thread', 'calls': ^[]"), "must not be empty"},
      {with_hook("'on': 'new_thread'", "{'do': 'refuse', ^'as': 'x'}"), "unknown key \"as\""},
  };
}

std::vector<Mistake> cross_mistakes() {
  const std::string submit = "{'do': 'submit', 'task': 'Alpha'},";
  const std::string await = "{'do': 'await', 'gate': 'go'},";
  const std::string any = "{'do': 'is_interrupted'}";
  return {
      {"{'title': 't', 'pool': {}, ^'steps': [{'do': 'purge'}]}", "records nothing"},
      {"{'title': 't', 'pool': {}, 'steps': ^[], 'tasks': {'A': [{'do': 'purge', 'as': 'x'}]}}",
       "may be empty only"},
      {with_body("{'do': 'purge', 'as': ^'end'}"), "two steps record \"end\""},
      {with_steps("{'do': 'purge', 'as': ^'x'},", "", "'as': 'x'"), "two steps record"},
      {with_pool("'queue': 'array', 'capacity': ^1000001"), "the limit is 1000000"},
      {with_steps("{'do': ^'schedule', 'task': 'A', 'delay_ms': 1},"), "no step \"schedule\""},
      {with_steps("{'do': ^'purge'},", "", "'kind': 'single'"), "no step \"purge\""},
      {with_steps("{'do': ^'put', 'task': 'A'},", "", "'kind': 'scheduled'"), "no step \"put\""},
      {with_steps("{'do': 'set', ^'remove_on_cancel': true},"), "that needs \"scheduled\""},
      {with_steps("{'do': 'observe', 'pool': 'io', 'of': [^'max'], 'as': 'x'},",
                  "'pools': {'io': {'kind': 'single'}},"),
       "the pool \"io\" is of kind \"single\""},
      {with_hook("'on': ^'terminated'", any, "'kind': 'fixed'"), "no hook \"terminated\""},
      {with_hook("'on': 'new_thread', 'pool': ^'IO'"), "did you mean \"io\"?"},
      {with_steps("{'do': 'purge', 'pool': ^'main'},"), "leave \"pool\" out"},
      {with_top("'pools': {^'worker': {}},"), "two pools name their workers"},
      {with_steps("{'do': 'purge', ^'runs': [1]},"), "only on a task body's own steps"},
      {with_body("{'do': 'spawn', 'thread': 'T', 'steps': [{'do': 'purge', ^'runs': [1]}]}"),
       "only on a task body's own steps"},
      {with_body("{'do': ^'race', 'branches': [[" + any + "], [" + any + "]]}"),
       "main's own steps"},
      {with_hook("'on': 'after_offer'", "{'do': ^'refuse'}"), "\"new_thread\" or \"before_offer\""},
      {with_hook("'on': 'new_thread'",
                 "{'do': 'spawn', 'thread': 'T', 'steps': [{'do': ^'fail_start'}]}"),
       "only directly in"},
      {with_hook("'on': 'rejected'", "{'do': 'requeue'}, ^{'do': 'requeue'}"), "only once"},
      {with_hook("'on': ^'rejected'"), "never has the policy \"custom\""},
      {with_hook("'on': ^'done'"), "can never run"},
      {with_hook("'on': 'before_execute', 'task': ^'Alpah'"), "did you mean \"Alpha\"?"},
      {with_hook("'on': 'before_execute', 'pool': 'io', 'task': ^'Alpha'"), "to the pool \"io\""},
      {with_steps(submit, "'tasks': {^'Alpah': []},"), "did you mean \"Alpha\"?"},
      {with_top("'tasks': {^'A': [{'do': 'execute', 'task': 'A'}]},"), "is listed, but"},
      {with_steps(submit + "{'do': 'execute', 'task': ^'alpha'},", "'tasks': {'Alpha': []},"),
       "has no body; did you mean \"Alpha\"?"},
      {with_steps(submit, "'priorities': {^'Beta': 1},", "'queue': 'priority'"), "has a priority"},
      {with_steps(submit, "^'priorities': {'Alpha': 1},"), "has no effect"},
      {with_steps(submit + "{'do': 'remove', 'task': ^'Alfa'},"), "is removed, but"},
      {with_body("{'do': 'get', 'task': ^'A'}"), "has no future"},
      {with_body("{'do': 'remove', 'task': ^'A', 'future': true}"), "has no future"},
      {with_steps(submit + "{'do': 'get_delay', 'task': ^'Alpha', 'unit_ms': 1},"), "no delay"},
      {with_steps("{'do': ^'run_returned'},"), "needs a \"shutdown_now\""},
      {with_steps(await + "{'do': 'open', 'gate': ^'og'},"),
       "awaited nowhere; did you mean \"go\"?"},
      {with_steps(await + "{'do': 'open', 'gate': 'go'}, {'do': 'await', 'gate': ^'Go'},"),
       "is never opened"},
      {with_steps("{'do': 'release', 'semaphore': ^'bd'},", "'semaphores': {'db': 1},"), "\"db\"?"},
      {with_steps("{'do': 'interrupt', 'thread': ^'worker1'},"), "did you mean \"worker-1\"?"},
      {with_steps("{'do': 'interrupt', 'thread': ^'worker-0'},"), "no thread is named"},
      {with_steps("{'do': 'spawn', 'thread': ^'worker-2', 'steps': [" + any + "]},"),
       "another thread"},
  };
}

}  // namespace poolprobe
