#include "text.h"

#include <algorithm>
#include <cmath>

namespace cgscene {

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
    std::string digits = std::to_string(count);
    for (int place = int(digits.size()) - 3; place > 0; place -= 3)
        digits.insert(place, ",");
    return fmt::format("{} {}", digits, count == 1 ? one : many);
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
    const std::size_t shown = std::min(items.size(), most);
    std::string text;
    for (std::size_t i = 0; i < shown; ++i)
        text += (i == 0 ? "" : i + 1 == items.size() ? tr(" and ") : ", ") + items[i];
    return shown < items.size() ? tr("{} and {} more", text, items.size() - shown) : text;
}

std::string lengthText(double metres) {
    const double size = std::abs(metres);
    if (size >= 999'500)
        return tr("{:.0f} km", metres / 1000);
    if (size >= 999.5)
        return tr("{:.3g} km", metres / 1000);
    if (size >= 0.9995 || size == 0)
        return tr("{:.3g} m", metres);
    return size >= 0.009995 ? tr("{:.3g} cm", metres * 100) : tr("{:.3g} mm", metres * 1000);
}

std::string label(std::string_view kind, int index, std::string_view name) {
    return name.empty() ? tr("{} {}", kind, index) : tr("\"{}\" ({} {})", name, kind, index);
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z')
            c = char(c - 'A' + 'a');
    }
    return result;
}

} // namespace cgscene
