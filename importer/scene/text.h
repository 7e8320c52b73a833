#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000
// From here on, `fmt::format` is only in the heavier header.
#include <fmt/format.h>
#endif

#include <cstdint>
#include <string>
#include <vector>

namespace cgscene {

/// Formats a sentence that a person will see, in code that does not depend on Qt. All strings are UTF-8.
template <class... Args>
std::string tr(fmt::format_string<Args...> sentence, Args&&... args) {
    return fmt::format(sentence, std::forward<Args>(args)...);
}

/// "1 light", "2 lights", "12,000 lights".
std::string counted(std::int64_t count, std::string_view one, std::string_view many);
/// "a", "a and b", "a, b and c"; past `most` items, "a, b and 7 more".
std::string listed(const std::vector<std::string>& items, std::size_t most = 8);
/// A length in the unit that suits it: "5 mm", "1.8 m", "2 km".
std::string lengthText(double metres);
/// How a message names an element of a file: `"Blade" (node 4)`, or `node 4` if it has no name.
std::string label(std::string_view kind, int index, std::string_view name);
/// Letters A to Z only, whatever the locale.
std::string lowerCase(std::string_view text);

} // namespace cgscene
