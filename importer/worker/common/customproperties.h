#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace cgscene::worker {

using PropertyValue = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;
using CustomProperties = std::map<std::string, PropertyValue>;

/// Adds the "name = value" lines that 3ds Max keeps as an object's user properties.
void addPropertyLines(CustomProperties& properties, std::string_view lines);

/// A JSON object, or empty text without properties.
std::string toJson(const CustomProperties& properties);

} // namespace cgscene::worker
