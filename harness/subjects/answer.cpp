#include "harness/subjects/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr std::size_t kKeptStderr = 6000;
constexpr std::size_t kKeptReason = 2000;
constexpr std::size_t kKeptGarbage = 300;

constexpr std::array<std::pair<const char*, Answer::Kind>, 4> kAnswerKeys{
    {{"observations", Answer::Kind::observed},
     {"unsupported", Answer::Kind::unsupported},
     {"void", Answer::Kind::void_run},
     {"error", Answer::Kind::error}}};

bool is_list_of(const Json& value, Json::value_t type) {
  return value.is_array() && std::all_of(value.begin(), value.end(),
                                         [type](const Json& item) { return item.type() == type; });
}

// Why `reply` is no answer, or nothing.
std::string fault_in(const Json& reply) {
  if (!reply.is_object()) return "is not one JSON object";
  int verdicts = 0;
  for (const auto& [key, kind] : kAnswerKeys) {
    if (!reply.contains(key)) continue;
    ++verdicts;
    const bool observed = kind == Answer::Kind::observed;
    if (observed ? !reply[key].is_object() : !reply[key].is_string()) {
      return fmt::format("must have {} as \"{}\"", observed ? "an object" : "a string", key);
    }
  }
  if (verdicts != 1) {
    return R"(must have exactly one of "observations", "unsupported", "void" and "error")";
  }
  if (reply.contains("missing") && !is_list_of(reply["missing"], Json::value_t::string)) {
    return R"(must have a list of field names as "missing")";
  }
  if (reply.contains("lacks") && !is_list_of(reply["lacks"], Json::value_t::string)) {
    return R"(must have a list of strings as "lacks")";
  }
  if (reply.contains("protocol") && reply["protocol"].is_number() &&
      reply["protocol"] > kProtocol) {
    return fmt::format("is of protocol {}, and this poolprobe knows only {}",
                       reply["protocol"].dump(), kProtocol);
  }
  if (reply.contains("trace") && !is_list_of(reply["trace"], Json::value_t::object)) {
    return R"(must have a list of objects as "trace")";
  }
  return "";
}

void fill_from(Json& reply, Answer& answer) {
  for (const auto& [key, kind] : kAnswerKeys) {
    if (!reply.contains(key)) continue;
    answer.kind = kind;
    if (answer.observed()) {
      answer.observations = std::move(reply[key]);
    } else {
      answer.reason = abridged(reply[key].get<std::string>(), kKeptReason);
    }
  }
  for (const Json& field : reply["missing"]) answer.missing.insert(field.get<std::string>());
  for (const Json& lack : reply["lacks"]) answer.lacks.insert(lack.get<std::string>());
  answer.trace = std::move(reply["trace"]);
  // The protocol lets other subjects put anything under these keys.
  if (reply["runtime"].is_string()) reply["runtime"].get_to(answer.runtime);
  if (reply["deliberate"].is_string()) reply["deliberate"].get_to(answer.deliberate);
  if (reply["java_feature"].is_number_integer()) reply["java_feature"].get_to(answer.java_feature);
  answer.short_of_threads = reply["short_of_threads"] == true;
  answer.retire = reply["retire"] == true;
}

}  // namespace

Answer read_answer(const Output& output) {
  Answer answer;
  answer.stderr_text = abridged(output.err, kKeptStderr);
  if (!output.failure.empty()) {
    answer.reason = "the probe " + output.failure;
    answer.signal = output.signal;
    answer.timed_out = output.timed_out;
    return answer;
  }
  Json reply;
  std::string fault;
  try {
    reply = parse_json(output.out, "stdout");
    fault = fault_in(reply);
  } catch (const InputError& error) {
    fault = fmt::format("is not one JSON object ({})", error.what());
  }
  if (fault.empty()) {
    fill_from(reply, answer);
  } else if (output.out.empty()) {
    answer.reason = "the probe printed nothing";
  } else {
    const std::string shown = output.out.substr(0, output.out.find_last_not_of('\n') + 1);
    answer.reason = fmt::format("the probe's output {}: {}\nlogs belong on stderr", fault,
                                abridged(shown, kKeptGarbage));
  }
  return answer;
}

bool same_value(const Json& left, const Json& right) {
  if (left.is_number() && right.is_number()) {
    // A large integer and a fraction or a larger number can be equal as doubles.
    constexpr double kExactInADouble = 0x1p53;
    if (left.is_number_float() != right.is_number_float() &&
        std::abs(left.get<double>()) >= kExactInADouble)
      return false;
    return left == right && (left.get<double>() < 0) == (right.get<double>() < 0);
  }
  if (!left.is_structured() || left.type() != right.type()) return left == right;
  if (left.size() != right.size()) return false;
  for (auto ours = left.begin(), theirs = right.begin(); ours != left.end(); ++ours, ++theirs) {
    if (left.is_object() && ours.key() != theirs.key()) return false;
    if (!same_value(*ours, *theirs)) return false;
  }
  return true;
}

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_block(const Json& value) {
  if (value.empty()) return json_text(value);
  std::vector<std::string> lines;
  for (const auto& member : value.items()) {
    const std::string key = value.is_object() ? json_text(member.key()) + ": " : "";
    lines.push_back("    " + printable(key + json_text(member.value())));
  }
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  return fmt::format("{}\n{}\n  {}", brackets[0], fmt::join(lines, ",\n"), brackets[1]);
}

}  // namespace poolprobe
