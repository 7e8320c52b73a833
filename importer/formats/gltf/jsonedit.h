#pragma once

#include "formats/jsonwriter.h"

#include <memory>
#include <vector>

namespace cgscene::gltf {

/// Valid JSON text that can be changed in places. A value is split into its children only when it is looked into, and
/// all that is not changed is written back as it was spelled. Adding a child moves its siblings.
class JsonEdit {
public:
    JsonEdit() = default;
    /// The text must outlive this.
    static JsonEdit borrowing(std::string_view json);
    static JsonEdit owning(std::string json);

    /// Null if there is no such member, or this is no object.
    JsonEdit* find(std::string_view key);
    /// Adds an empty value if there is none; that becomes an object or an array by being used as one.
    JsonEdit& operator[](std::string_view key);
    /// The items of an array or the members of an object.
    std::vector<JsonEdit>& children();
    /// The children of a member, or none.
    std::span<JsonEdit> childrenOf(std::string_view key);
    std::string_view key() const;
    /// A whole number, or `otherwise` if this is anything else.
    std::int64_t integer(std::int64_t otherwise = -1) const;
    std::int64_t integerAt(std::string_view key, std::int64_t otherwise = -1);

    void setRaw(std::string json);
    void set(const auto& value) { setRaw(JsonWriter().value(value).take()); }
    /// Returns the new item's index.
    int append(std::string json);
    void remove(std::string_view key);

    /// The value as it was given, if it has not been looked into.
    std::string_view raw() const { return m_raw; }
    bool isSplit() const { return m_opening != 0; }
    std::string text() const;

private:
    void writeTo(std::string& out) const;
    void split();

    std::string_view m_lead; ///< From the comma before this value up to it: white space and a key.
    std::string_view m_raw;  ///< Once split, the white space before the closing bracket.
    std::shared_ptr<const std::string> m_ownedLead, m_ownedRaw;
    char m_opening = 0;
    std::vector<JsonEdit> m_children;
};

} // namespace cgscene::gltf
