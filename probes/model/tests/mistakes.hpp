// Bad scenarios, shared by the tests of the validator and of the schema.
// To stay readable they are written with ' for ", and ^ marks where the error must point.
#pragma once

#include <string>
#include <vector>

namespace poolprobe {

struct Mistake {
  std::string marked;
  std::string cause;

  std::string text() const;
  std::size_t column() const { return marked.find('^') + 1; }
};

std::vector<Mistake> syntax_mistakes();
std::vector<Mistake> shape_mistakes();  // these the schema must refuse too
std::vector<Mistake> cross_mistakes();

// A scenario that is valid but for the arguments. `steps` and `top` each end in a comma.
std::string with_steps(const std::string& steps, const std::string& top = "",
                       const std::string& pool = "");

// The error's message, or "accepted".
std::string refusal_of(const std::string& text);

}  // namespace poolprobe
