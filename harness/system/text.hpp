// Keeps text that came from users and probes harmless wherever it is shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace poolprobe {

// Valid UTF-8 on one line. Control characters, direction overrides and what XML forbids become
// \uXXXX; bytes that are not UTF-8 become \xXX.
std::string printable(std::string_view text);

// The same, but line feeds and tabs stay.
std::string printable_lines(std::string_view text);

// Printable lines that are no markup, between tags or in an attribute.
std::string html_text(std::string_view raw);

bool is_utf8(std::string_view text);

// At most about `limit` bytes: both ends, around a note of how much was left out.
std::string abridged(std::string_view text, std::size_t limit);

// One word for a POSIX shell.
std::string shell_quoted(std::string_view word);

// Without line ends, which may be LF or CRLF, and without a byte order mark.
std::vector<std::string> split_lines(std::string_view text);

// The number of code points in valid UTF-8.
std::size_t text_width(std::string_view text);

// "1 run", "2 runs".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace poolprobe
